# The README's test command and the C package, on each platform. `.ci/run` has the checks that need more.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      CARGO_INCREMENTAL: "0"
      CARGO_PROFILE_DEV_DEBUG: "false"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Test
        run: cargo test --locked --workspace --no-fail-fast
      - name: Try the C package
        if: ${{ !cancelled() }}
        run: |
          cmake -DPREFIX=target/prefix -P crates/sinew-capi/install.cmake
          cmake -S crates/sinew-capi/examples -B target/examples -DCMAKE_PREFIX_PATH="$PWD/target/prefix"
          cmake --build target/examples --config Release
          cargo run --locked -p sinew-cli -- demo --size 48 --fps 2
          PATH="$PWD/target/examples:$PWD/target/examples/Release:$PATH" play sinew-demo/mannequin.sinew

  released:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --debug cargo-semver-checks@0.47.0
      - run: python3 -B .ci/check_semver.py cargo-semver-checks
