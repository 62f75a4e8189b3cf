name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
        - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static}
        - {runner: macos-26, target: aarch64-apple-darwin, flags: ""}
        - {runner: macos-26, target: x86_64-apple-darwin, flags: ""}
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - name: Check that the tag is the crate's version
      run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
    - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
    - run: cargo +1.95 build --release --locked --target "$TARGET"
    - run: tar -czf "secretlink-$TARGET.tar.gz" LICENSE -C "target/$TARGET/release" secretlink
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ matrix.target }}
        path: secretlink-*.tar.gz

  publish:
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - uses: actions/download-artifact@v4
      with:
        path: dist
        merge-multiple: true
    - name: Push one image for both architectures
      # The released binaries stand in for the build stage, so nothing is compiled under emulation.
      run: |
        image="ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME"
        for pair in amd64:x86_64 arm64:aarch64; do
          stage="$RUNNER_TEMP/${pair%:*}"
          mkdir -p "$stage/out"
          tar -xzf "dist/secretlink-${pair#*:}-unknown-linux-gnu.tar.gz" -C "$stage/out" secretlink
          podman build --platform "linux/${pair%:*}" --build-context "build=$stage" --manifest "$image" .
        done
        podman login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        podman manifest push --all "$image" "docker://$image"
    - name: Publish the binaries
      working-directory: dist
      run: |
        sha256sum -- *.tar.gz >SHA256SUMS
        gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
