name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # The builds are unsigned.
      CSC_IDENTITY_AUTO_DISCOVERY: "false"
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm

      - name: Run every check
        if: runner.os == 'Linux'
        run: |
          # Ubuntu denies unlisted programs the user namespaces that Chromium's sandbox needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Run the tests
        if: runner.os != 'Linux'
        shell: bash
        run: |
          npm ci --ignore-scripts
          npm test

      - run: npm run package -- --archives
        shell: bash
      - uses: actions/upload-artifact@v5
        with:
          name: patchbay-${{ runner.os }}
          path: release/patchbay-*
          if-no-files-found: error
