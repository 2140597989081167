name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the desktop's programs, so that no test of them is skipped
        run: |
          sudo apt-get update
          sudo apt-get install -y desktop-file-utils libglib2.0-bin shared-mime-info xdotool xvfb
      - run: python3 scripts/check.py

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library no older than the one that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install a virtual screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xdotool xvfb
      - run: python scripts/build_bundle.py
      - run: python scripts/smoke_bundle.py
      # An artifact keeps neither links nor the permission to execute, so it gets an archive.
      - name: Archive
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Linux) tar -czf clfreport-linux.tar.gz clfreport ;;
            Windows) 7z a clfreport-windows.zip clfreport ;;
            macOS) ditto -c -k --keepParent "Classification Report.app" clfreport-macos.zip ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: clfreport-${{ runner.os }}
          path: dist/clfreport-*
          if-no-files-found: error
