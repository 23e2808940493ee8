#!/usr/bin/env bash
# Fuzzes one target of targets.rs with libFuzzer: fuzz/run.sh TARGET [SECONDS] [FOLDER OF SEEDS]...
set -euo pipefail
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}
work=$target/fuzz/$1

RUSTC_WORKSPACE_WRAPPER=$PWD/fuzz/instrument.sh \
  cargo build --quiet --release --locked --package onrecord-fuzz --features libfuzzer --example fuzz
mkdir -p "$work/corpus"
FUZZ_TARGET=$1 "$target/release/examples/fuzz" -max_total_time="${2:-60}" -max_len=2048 -timeout=10 \
  -artifact_prefix="$work/" "$work/corpus" "${@:3}"
