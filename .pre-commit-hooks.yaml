- id: useless-audit
  name: useless audit
  description: Fail when a test cannot fail.
  entry: scripts/run-from-clone.mjs audit --check
  language: script
  # A test asserts through helpers in other files, so the repository is read as a whole.
  pass_filenames: false
  files: \.([cm]?[jt]sx?|py|cs|swift)$
