- id: shadelab
  name: shadelab check
  description: Checks Unity shaders and materials across their variants.
  entry: shadelab check .
  language: python
  # A change to an include can break any shader, so the whole project is checked.
  files: (?i)\.(shader|cginc|hlsl|cg|mat)$|shadelab\.toml$
  pass_filenames: false
  require_serial: true
