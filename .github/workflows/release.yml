name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      # On Linux it builds against an old C library, so that the command runs on older systems too.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: 2_28
      - name: Try the wheel, and pack the command from it
        run: |
          python -m zipfile -e wheels/*.whl unpacked
          python -m pip install wheels/*.whl
          test "$(shadelab --version)" = "shadelab ${GITHUB_REF_NAME#v}"
          shadelab check examples
          shadelab render examples/marble.shader --no-output
          mkdir archives
          cd unpacked/*.data/scripts
          chmod +x shadelab*
          cp ../../../LICENSE-* .
          tar -cz -- * >"../../../archives/shadelab-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            archives
            wheels

  github:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* wheels/* --verify-tag --notes "CHANGELOG.md lists the changes."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # A version can be published only once, so each registry has a job that can be run again alone.
  crates:
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v4
      - run: cargo publish --workspace --locked
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

  pypi:
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
