# shellcheck shell=bash
# Sourced by the other scripts: enters the checkout and puts the tools that scripts/setup installed on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=$PWD/.tools
# shellcheck disable=SC2034 # for the scripts that source this
release=${CARGO_TARGET_DIR:-$PWD/target}/release

use_tools() {
    PATH=$tools/node/node_modules/.bin:$tools/cargo-deny/bin:${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    if [ -f "$tools/rust-toolchain" ]; then
        RUSTUP_TOOLCHAIN=$(cat "$tools/rust-toolchain")
        export RUSTUP_TOOLCHAIN
    fi
}
use_tools

# set_up PART: installs what is missing for that part of scripts/setup, and starts using it.
set_up() {
    scripts/setup "$1"
    use_tools
}

# Built as the tests build them: with other features, Cargo would build the dependencies again.
build_examples() {
    cargo build --quiet --workspace --locked --examples
    # shellcheck disable=SC2034 # for the scripts that source this
    examples=${CARGO_TARGET_DIR:-$PWD/target}/debug/examples
}

have() { command -v "$1" >/dev/null; }
step() { printf '\n==> %s\n' "$*" >&2; }
fail() {
    printf '%s\n' "$*" >&2
    exit 1
}
