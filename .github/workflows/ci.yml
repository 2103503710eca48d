name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: debian:12
      # The tests trace their own processes, and make namespaces.
      options: --privileged --init
    steps:
      # Without git, the checkout is a bare folder, and the linters have no list of files.
      - name: Install git
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v5
      # It fetches zig, an old glibc and the Khronos loader.
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Test
        run: .ci/run
      - name: Build and check every file of a release
        if: github.ref_type == 'tag'
        run: tools/dist-check && tools/dist
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - name: Attach the files to the tag's release
        run: |
          (cd dist && sha256sum --check SHA256SUMS)
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
