name: Verify with Statewright
description: Checks that a signed receipt covers the pull request's files. It runs none of the pull request's code.

inputs:
  workflow:
    description: The workflow that the run must have followed. By default, those that the base branch requires.
    required: false
  base:
    description: The commit of the base branch, which gives the key and the required workflows.
    default: ${{ github.event.pull_request.base.sha }}
  commit:
    description: The commit to check.
    default: ${{ github.event.pull_request.head.sha }}
  remote:
    description: The repository that the commit and its receipts were pushed to.
    default: ${{ github.event.pull_request.head.repo.clone_url }}

runs:
  using: composite
  steps:
    - name: Build Statewright
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../.."
        if [ ! -f dist/statewright.js ]; then
          npm ci --ignore-scripts --no-audit --no-fund
          node scripts/build.js cli
        fi
    - name: Verify
      shell: bash
      env:
        WORKFLOW: ${{ inputs.workflow }}
        BASE: ${{ inputs.base }}
        COMMIT: ${{ inputs.commit }}
        REMOTE: ${{ inputs.remote }}
      run: |
        git fetch --quiet --no-tags -- "$REMOTE" "$COMMIT"
        node "$GITHUB_ACTION_PATH/../../dist/statewright.js" verify "$COMMIT" \
          --base "$BASE" --remote "$REMOTE" ${WORKFLOW:+--workflow "$WORKFLOW"} --format markdown |
          tee -a "$GITHUB_STEP_SUMMARY"
