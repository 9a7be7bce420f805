name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Test
        run: python packaging/start.py pytest
      - name: Bundle
        run: |
          python -m pip install ".[bundle]"
          python packaging/bundle.py
      - name: Try the bundle
        run: |
          dist/network-playground/playground train xor
          dist/network-playground/playground render digits-net-1 -o "$RUNNER_TEMP/digits.png"
          dist/network-playground/playground render xor --view inspect -o "$RUNNER_TEMP/inspect.svg"
      - name: Pack it, keeping permissions and links
        run: tar -czf network-playground.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: network-playground-${{ matrix.os }}
          path: network-playground.tar.gz
