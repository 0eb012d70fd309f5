# Builds the command, the wheels and the web page. A tag such as v0.2.0 also drafts a release with them.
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

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # A dry run builds the archive and leaves the upload to the last job.
      - uses: taiki-e/upload-rust-binary-action@v1
        id: command
        with:
          bin: grundy
          target: ${{ matrix.target }}
          locked: true
          include: README.md,LICENSE-MIT,LICENSE-APACHE,examples
          leading-dir: true
          dry-run: true
      - name: Run the command
        run: target/${{ matrix.target }}/release/grundy guess examples/wythoff.py --outcome | grep "Basis. proved"

      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --target-dir target/wheel --out dist
          manylinux: "2_28"
      - name: Run the wheel
        run: |
          pip install dist/*.whl
          python -I -c "import grundy; assert grundy.Game(lambda n: range(n)).table(range(3)).tolist() == [0, 1, 2]"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ steps.command.outputs.tar || steps.command.outputs.zip }}
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist/*.whl
          if-no-files-found: error

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build the web page
        run: |
          web/build
          tar --create --gzip --file dist/grundy-web.tar.gz --directory web/dist .
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [native, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
