# Copy this to .github/workflows/, and name your own copy of Statewright under "repository".
name: Statewright

# This trigger runs the file as the base branch has it, so a pull request cannot change its own check.
on: pull_request_target

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/checkout@v4
        with:
          repository: OWNER/statewright
          path: .statewright-action
      - uses: ./.statewright-action/integrations/github
