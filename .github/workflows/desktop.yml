name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        include:
          - { os: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python packaging/start.py pytest

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/start.py ruff check .
      - run: python packaging/start.py ruff format --check .
      - run: python packaging/start.py mypy
      - run: python packaging/start.py lint-imports

  oldest:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install uv, and the system libraries that Qt needs
        run: |
          python -m pip install uv
          python packaging/start.py --version
      - run: packaging/oldest.sh

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Linux, since a bundle needs a C library as new as the one it was built with.
          - { os: ubuntu-24.04, programs: dist/network-playground }
          - { os: windows-latest, programs: dist/network-playground }
          - { os: macos-latest, programs: dist/Network Playground.app/Contents/MacOS }
          - { os: macos-15-intel, programs: dist/Network Playground.app/Contents/MacOS }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the tests, and on Linux the libraries that the bundle takes along
        run: python packaging/start.py pytest --version
      - name: Bundle
        run: |
          python -m pip install ".[bundle]"
          python packaging/bundle.py
      - name: Try the bundle
        run: python packaging/start.py pytest -n0 tests/test_bundle.py
        env:
          BUNDLE: ${{ matrix.programs }}
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Make the installer, the disk image or the archive
        run: python packaging/pack.py
      - uses: actions/upload-artifact@v6
        with:
          name: network-playground-${{ matrix.os }}
          path: dist/network-playground-*
          if-no-files-found: error
          compression-level: 0
