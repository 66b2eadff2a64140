name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# Debian 12 fixes the linters' versions, and has a packaged Chromium for the HTML tests.
jobs:
  check:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # An init reaps orphans, which the tests of child processes would otherwise find.
      options: --init
    timeout-minutes: 60
    steps:
      - name: Install git and make
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
        env:
          # A pull request is compared with main, and a push with what main was before.
          TIDY_BASE: ${{ github.event_name == 'push' && github.event.before || '' }}

  package:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - name: Install git and make
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make deb
      - name: Install the package and draw with it
        run: |
          apt-get install -y ./build/cgraph-prof_*.deb
          cgraph-prof examples/perf/calc-before.perf -o build/calc.svg -o build/calc.png
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/cgraph-prof_*.deb
            build/cgraph-prof-*.tar.gz
