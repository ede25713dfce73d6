name: shadelab
description: Checks Unity shaders across their variants, with no Unity, licence or GPU.
branding:
  icon: sun
  color: purple

inputs:
  path:
    description: The file, folder or project to check. If it is empty, shadelab is only installed.
    default: .
  arguments:
    description: More flags for `shadelab check`, split at spaces and line breaks.
    default: ""

runs:
  using: composite
  steps:
    - name: Install shadelab
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        GH_REPO: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/.github/install"'
    - name: Check shaders
      if: inputs.path != ''
      shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        read -ra flags <<<"${ARGUMENTS//$'\n'/ }"
        shadelab check --format github "${flags[@]}" -- "$CHECKED"
