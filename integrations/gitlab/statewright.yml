# Include this in a pipeline, and set STATEWRIGHT_PACKAGE to the git address of your own copy of Statewright.
# A merge request can edit its own .gitlab-ci.yml, so keep the job in a project or policy that it cannot change.
statewright:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: '0'
  before_script:
    - npm install --prefix /tmp/statewright --no-audit --no-fund "$STATEWRIGHT_PACKAGE"
    - export PATH="/tmp/statewright/node_modules/.bin:$PATH"
  script:
    - git fetch --quiet --no-tags origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - statewright verify "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" --base FETCH_HEAD
