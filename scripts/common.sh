# shellcheck shell=bash
# Sourced by the other scripts: enters the checkout and puts the tools that scripts/setup installed on PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=$PWD/.tools
PATH=$tools/node/node_modules/.bin:$tools/cargo-deny/bin:$PATH
[ ! -d "${CARGO_HOME:-$HOME/.cargo}/bin" ] || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
if [ -f "$tools/rust-toolchain" ]; then
    RUSTUP_TOOLCHAIN=$(cat "$tools/rust-toolchain")
    export RUSTUP_TOOLCHAIN
fi

have() { command -v "$1" >/dev/null; }
step() { printf '\n==> %s\n' "$*" >&2; }
fail() {
    printf '%s\n' "$*" >&2
    exit 1
}
