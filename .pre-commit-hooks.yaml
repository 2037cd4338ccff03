- id: useless-audit
  name: useless audit
  description: Fail when a test cannot fail.
  entry: scripts/run-from-clone.mjs audit --check
  language: script
  # A test asserts through helpers in other files, so the repository is read as a whole.
  pass_filenames: false
  files: \.([cm]?[jt]sx?|py|cs|swift)$
- id: useless-review
  name: useless review
  description: Fail when the staged change weakens a test, focuses one or leaves one unable to fail.
  entry: scripts/run-from-clone.mjs review --staged --check
  language: script
  pass_filenames: false
  # pre-commit does not match `files` against deleted files, and a deleted helper or test is a change too.
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
