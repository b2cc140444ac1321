# Builds the programs and the libraries for each platform, and GameMaker's package. A version's tag also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64 }
          - { runner: macos-26, platform: macos-arm64 }
          - { runner: windows-2025, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      NAME: sinew-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the programs, and the libraries for GameMaker
        env:
          # So that they start without the Visual C++ redistributable. The C libraries use the game's own.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --locked --release -p sinew-gamemaker -p sinew-bbmod-dll
          mkdir -p "$NAME/gamemaker"
          find target/release -maxdepth 1 \( -name '*BBMOD.*' -o -name '*sinew_gamemaker.*' \) \
            \( -name '*.dll' -o -name '*.so' -o -name '*.dylib' \) -exec cp {} "$NAME/gamemaker" \;
          cargo install --locked --no-track --root "$NAME" --path crates/sinew-cli
          cargo install --locked --no-track --root "$NAME" --path crates/sinew-viewer
      - name: Build the C package
        run: cmake -DPREFIX="$NAME" -P crates/sinew-capi/install.cmake
      - name: Try it
        run: |
          "$NAME/bin/sinew" demo
          cargo test --locked --release -p sinew --test determinism
      - name: Pack
        run: |
          mkdir "$NAME/completions"
          for shell in bash zsh fish powershell; do
            "$NAME/bin/sinew" completions "$shell" > "$NAME/completions/sinew.$shell"
          done
          cp -r README.md LICENSE-* docs "$NAME"
          mkdir packed
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar -czf "packed/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ env.NAME }}
          path: packed/*

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Pack the GameMaker extension
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          unzip -j sinew-windows-x86_64.zip '*/sinew_gamemaker.dll'
          tar -xzf sinew-linux-x86_64.tar.gz --strip-components 2 --wildcards '*/libsinew_gamemaker.so'
          cargo run --locked -p sinew-gamemaker --example package Sinew.yymps sinew_gamemaker.dll libsinew_gamemaker.so
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz ./*.zip Sinew.yymps
        env:
          GH_TOKEN: ${{ github.token }}
