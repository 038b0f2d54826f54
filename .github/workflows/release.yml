# Pushing a tag such as v0.1.0 builds the installers and attaches them to a draft release.
# They are not signed.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    # The oldest system that the package is to run on.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/release/bundle/*.deb
          if-no-files-found: error

  others:
    strategy:
      matrix:
        include:
          - { system: macos-latest, bundle: dmg, files: "*.dmg" }
          - { system: windows-latest, bundle: nsis, files: "*.exe" }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable --no-self-update
      - run: npx --yes "@tauri-apps/cli@2.13.1" build --bundles ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.bundle }}
          path: target/release/bundle/${{ matrix.bundle }}/${{ matrix.files }}
          if-no-files-found: error

  publish:
    needs: [linux, others]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- * >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
