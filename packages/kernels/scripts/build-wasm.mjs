// Compiles the .wasm files of src/runtime. They are committed, so that users need no compiler; `--check` fails if one is
// stale.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import './kernel-names.mjs';

const cwd = fileURLToPath(new URL('..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'vtg-'));

const BUILDS = { 'kernels.wasm': { relaxed: false }, 'kernels-relaxed.wasm': { relaxed: true } };

const TARGET = ['--target=wasm32', '-O3', '-msimd128', '-mmutable-globals', '-mbulk-memory', '-mnontrapping-fptoint'];
const LANGUAGE = ['-std=gnu11', '-Wall', '-Wextra', '-Werror', '-Wno-pass-failed', '-fno-math-errno'];
// Loop strength reduction keeps constant offsets out of loads, which slows the matrix product.
const TUNING = ['-mllvm', '-disable-lsr'];
// A memory can be shared only if it has a maximum.
const LINKER = ['-nostdlib', '-fuse-ld=lld', `-Wl,--no-entry,--import-memory,--max-memory=${2 ** 32},--strip-all`];
const EXPORTS = ['-Wl,--export=__stack_pointer,--export=__global_base,--export=__data_end'];

// One compiler version, because the check compares bytes.
const clang = (...args) => promisify(execFile)('clang-16', [...TARGET, ...LANGUAGE, ...args], { cwd });

/**
 * clang marks each `a * b + c` as one that may be fused, and fuses it for other processors, but not yet for wasm. Only
 * the source's own vectors are changed, before any optimisation: a loop that the compiler vectorises must round as its
 * scalar tail does, or results would depend on where a call is cut into parts.
 */
const fuseMultiplyAdds = (code) => code.replaceAll('@llvm.fmuladd.v4f32', '@llvm.wasm.relaxed.madd.v4f32');

/** Static data would lie on top of tfjs's. */
function checkNoData(name, bytes) {
  const memory = new WebAssembly.Memory({ initial: 256, maximum: 256 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
  const size = exports.__data_end.value - exports.__global_base.value;
  if (size > 0) throw new Error(`${name} has ${size} bytes of static data. Compute the table, or pass it in.`);
}

async function build(name, { relaxed }) {
  const [code, output] = [join(folder, `${name}.ll`), join(folder, name)];
  const features = relaxed ? ['-mrelaxed-simd'] : [];
  const unoptimised = ['-S', '-emit-llvm', '-Xclang', '-disable-llvm-passes'];
  await clang(...features, ...unoptimised, '-DRUN_KERNEL=run_kernel', 'c/kernels.c', '-o', code);
  if (relaxed) writeFileSync(code, fuseMultiplyAdds(readFileSync(code, 'utf8')));
  await clang(...features, ...TUNING, ...LINKER, ...EXPORTS, code, 'c/hosts/wasm.c', '-o', output);
  const built = readFileSync(output);
  checkNoData(name, built);

  const target = new URL(`../src/runtime/${name}`, import.meta.url);
  if (!process.argv.includes('--check')) writeFileSync(target, built);
  else if (!built.equals(readFileSync(target))) {
    console.error(`${name} is stale. Run \`pnpm build:wasm\` and commit the result.`);
    process.exitCode = 1;
  }
}

// So that Node 20 can open the relaxed build, whose code it never runs here.
if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');

try {
  await Promise.all(Object.entries(BUILDS).map(([name, options]) => build(name, options)));
} finally {
  rmSync(folder, { recursive: true });
}
