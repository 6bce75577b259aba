name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  library:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The older Ubuntu in a container keeps the library's demands on glibc low.
          - { os: ubuntu-24.04, container: "ubuntu:22.04", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "ubuntu:22.04", target: aarch64-unknown-linux-gnu }
          - { os: ubuntu-24.04, target: aarch64-linux-android }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - os: macos-26
            target: universal-apple-darwin
            rust-targets: aarch64-apple-darwin, x86_64-apple-darwin
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - name: Install what Rust needs in the container
        if: matrix.container
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl gcc git libc6-dev
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          targets: ${{ matrix.rust-targets || matrix.target }}
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.target }}
      - run: cargo xtask build --profile release --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        with:
          name: library-${{ matrix.target }}
          path: addons/tangible/bin
          if-no-files-found: error

  package:
    needs: library
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v8
        with:
          pattern: library-*
          merge-multiple: true
          path: addons/tangible/bin
      - run: cargo xtask package --prebuilt --check
      - run: cargo xtask export Quest --prebuilt
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
          if-no-files-found: error

  check:
    if: github.ref_type == 'tag'
    uses: ./.github/workflows/check.yml

  publish:
    needs: [check, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      # The zip's name fails the step when the tag is not the version in Cargo.toml.
      - name: Publish the addon and the demo
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes \
            "tangible-${GITHUB_REF_NAME#v}.zip" tangible-demo.apk
