#!/bin/sh
# Cargo calls this in place of rustc for our own crates, so that only their branches guide the search.
exec "$@" -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
  -Cllvm-args=-sanitizer-coverage-trace-compares -Coverflow-checks -Cdebug-assertions \
  -Copt-level=1 -Ccodegen-units=16 -Cstrip=none
