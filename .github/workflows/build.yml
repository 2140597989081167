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
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11"]
        include:
          - { os: ubuntu-24.04, python: "3.x" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the desktop's programs and LaTeX, so that no test is skipped
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y desktop-file-utils libglib2.0-bin shared-mime-info xdotool xvfb \
            texlive-latex-recommended
      - run: python scripts/check.py

  lowest:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python scripts/lowest_versions.py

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
      - name: Build the installer, install, use and uninstall
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --no-progress
          python scripts/build_installer.py
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          $folder = "$env:LOCALAPPDATA\Programs\Classification Report"
          python scripts/smoke_bundle.py --installed $folder
          Start-Process "$folder\uninstall.exe" /S -Wait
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
