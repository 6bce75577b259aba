name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: pipx install gdtoolkit==4.5.0
      - run: cargo xtask lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    env:
      GUT_DIR: ${{ github.workspace }}/.gut
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: bitwes/Gut
          ref: v9.6.0
          path: .gut
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - name: Install what the editor needs for a window
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxrandr2
      - run: cargo xtask test
        if: runner.os == 'Linux'
      # The editor checks need a graphics driver, which only Linux has in software.
      - name: Run the Rust tests and the scene tests
        if: runner.os != 'Linux'
        shell: bash
        run: |
          cargo test --workspace --exclude tangible
          cargo xtask test --scenes-only
      - run: cargo xtask demo --tour
