# Builds and tests on every system, and checks that their runs agree. A tag such as v0.1.0 also publishes.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  MACOSX_DEPLOYMENT_TARGET: "11.0"

jobs:
  build:
    strategy: &systems
      fail-fast: false
      matrix:
        include:
          # The oldest that are offered, since a program needs the C library that it was built with, or a later one.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: linux-arm64, runner: ubuntu-22.04-arm }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
          - { system: macos-intel, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 150
    env:
      SYSTEM: ${{ matrix.system }}
      # So that nobody need install Visual C++'s library.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # Git's own `link` would be taken for Microsoft's linker.
      - if: runner.os == 'Windows'
        run: rm -f /usr/bin/link.exe
      - run: scripts/test --exclude faunarium-python
      - run: scripts/package
      - run: scripts/record-runs "runs/$SYSTEM" target/stage/bin/faunarium
      - uses: actions/upload-artifact@v4
        with:
          name: runs-${{ matrix.system }}
          path: runs
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.system }}
          path: target/stage/bin/faunarium${{ runner.os == 'Windows' && '.exe' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: target/dist

  compare:
    needs: build
    strategy: *systems
    runs-on: ${{ matrix.runner }}
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          pattern: runs-*
          merge-multiple: true
          path: runs
      - uses: actions/download-artifact@v5
        with:
          name: command-${{ matrix.system }}
          path: bin
      - run: chmod +x bin/*
      - run: scripts/compare-runs runs "$SYSTEM" bin/faunarium

  wheels:
    needs: build
    strategy: *systems
    runs-on: ${{ matrix.runner }}
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - run: pip install dist/*.whl
      - uses: actions/download-artifact@v5
        with:
          name: runs-${{ matrix.system }}
          path: runs
      - run: scripts/record-runs runs/wheel faunarium
      - run: diff runs/wheel/hashes.txt "runs/$SYSTEM/hashes.txt"
      - uses: actions/upload-artifact@v4
        with:
          name: dist-wheel-${{ matrix.system }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: [compare, wheels]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: dist-*
          merge-multiple: true
      - name: Check that the tag is the programs' version
        run: test -f "faunarium-${GITHUB_REF_NAME#v}-x86_64-linux.tar.gz"
      - run: sha256sum -- [Ff]aunarium* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
