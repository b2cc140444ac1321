# Builds the programs and the C package for each platform. A version's tag also drafts a release.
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
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: macos-14, platform: macos-arm64 }
          - { runner: windows-2022, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      NAME: sinew-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build
        run: |
          cargo install --locked --no-track --root "$NAME" --path crates/sinew-cli
          cargo install --locked --no-track --root "$NAME" --path crates/sinew-viewer
          cmake -DPREFIX="$NAME" -P crates/sinew-capi/install.cmake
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
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
