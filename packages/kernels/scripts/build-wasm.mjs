// Compiles src/runtime/kernels.wasm. It is committed, so that users need no compiler; `--check` fails if it is stale.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import './kernel-names.mjs';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const target = new URL('../src/runtime/kernels.wasm', import.meta.url);

// One compiler version, because the check compares bytes.
const built = execFileSync(
  'clang-16',
  [
    ...['--target=wasm32', '-O3', '-msimd128', '-mmutable-globals', '-mbulk-memory', '-mnontrapping-fptoint'],
    ...[
      '-std=gnu11',
      '-Wall',
      '-Wextra',
      '-Werror',
      '-Wno-pass-failed',
      '-fno-math-errno',
      '-nostdlib',
      '-fuse-ld=lld',
    ],
    // Loop strength reduction keeps constant offsets out of loads, which slows the matrix product.
    ...['-mllvm', '-disable-lsr'],
    '-Wl,--no-entry,--import-memory,--export=__stack_pointer,--strip-all',
    ...['-DRUN_KERNEL=run_kernel', 'c/kernels.c', 'c/hosts/wasm.c', '-o', '-'],
  ],
  { cwd, stdio: ['ignore', 'pipe', 'inherit'] },
);

if (!process.argv.includes('--check')) writeFileSync(target, built);
else if (!built.equals(readFileSync(target))) {
  console.error('kernels.wasm is stale. Run `pnpm build:wasm` and commit the result.');
  process.exitCode = 1;
}
