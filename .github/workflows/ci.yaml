name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/yurt-manager
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('hack/tools.txt', 'package.json') }}
      - run: .ci/run
        env:
          # The runner has it, and Ubuntu's chromium package is only a wrapper for a snap.
          YURT_CHROMIUM: google-chrome
          # hack/test-node needs cgroup v1, and the runner has only v2.
          YURT_SKIP_NODE_TESTS: 'true'
