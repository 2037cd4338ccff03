name: useless review
description: Tell what a pull request did to the tests, and fail when it leaves one unable to fail.
branding:
  icon: check-circle
  color: orange

inputs:
  base:
    description: The branch or commit to compare with. By default the pull request's base, or the commit before a push.
    default: ""
  root:
    description: The folder to review.
    default: "."
  check:
    description: Fail on a gating change. With false, the action only reports.
    default: "true"
  strict:
    description: Let every change gate, except a repair.
    default: "false"
  totals:
    description: Read every test file, so that the summary counts the whole suite.
    default: "false"

# An expression inside `run` would be pasted into the script, so every value reaches the shell through `env`.
runs:
  using: composite
  steps:
    - id: inspect
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" inspect
      env:
        USELESS_ROOT: ${{ inputs.root }}
    - if: steps.inspect.outputs.has-checkout == 'false'
      uses: actions/checkout@v5
      with:
        fetch-depth: 0
        persist-credentials: false
    # It changes the PATH of the later steps, so it runs only where there is no Node that will do.
    - if: steps.inspect.outputs.has-node == 'false'
      uses: actions/setup-node@v5
      with:
        node-version: 22
        package-manager-cache: false
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" review
      env:
        USELESS_BASE: ${{ inputs.base }}
        USELESS_ROOT: ${{ inputs.root }}
        USELESS_CHECK: ${{ inputs.check }}
        USELESS_STRICT: ${{ inputs.strict }}
        USELESS_TOTALS: ${{ inputs.totals }}
        USELESS_EVENT_BASE: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.event.before) || '' }}
