#!/usr/bin/env bash
# Tests the native kernels on processors that this machine is not. It shows that they are right, and never how fast.
# For Linux x64, after `pnpm build`. On Debian it needs: qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# `emulate.sh [PART...]` runs some parts. `arm-sanitized` runs only when it is named.
set -euo pipefail
cd "$(dirname "$0")/../../.."
kernels=packages/kernels
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

# The suites that compare every native build with the portable form, on both Arm builds.
arm_suites() {
  CC=aarch64-linux-gnu-gcc node $kernels/scripts/build-native.mjs --target linux-arm64 \
    --main $kernels/test/emulated/runner.c "$1" "$work/runner"
  mapfile -t suites < <(grep -l "/harness.js'" $kernels/test/*.test.ts)
  VTG_TEST_ARM_RUNNER="$work/runner" QEMU_LD_PREFIX=/usr/aarch64-linux-gnu node node_modules/vitest/vitest.mjs run "${suites[@]}"
}

part_arm() { arm_suites --out; }

# The leak checker traces the process, which the emulator does not allow.
part_arm-sanitized() { ASAN_OPTIONS=detect_leaks=0 arm_suites --sanitize; }

# This Node and the built package, on older x64 processors.
part_fall-back() {
  local check=$kernels/test/emulated/check.mjs node
  node="$(node --print process.execPath)"
  on() { qemu-x86_64 -cpu "$1",check=off "$node" $check "$2"; }
  on Nehalem 'because this processor has no AVX2'
  on Haswell,-xsave 'because this processor has no AVX2' # As when the system does not save AVX's registers.
  on Haswell 'native AVX2 kernels'
}

[ $# -gt 0 ] || set -- arm fall-back
for part; do
  printf '\n-- %s (%d s)\n' "$part" "$SECONDS"
  "part_$part"
done
printf '\n-- Passed (%d s)\n' "$SECONDS"
