// Compiles the addon into native/, where there is a C compiler on Linux x64. It is left alone if it is up to date.
// With no such compiler the wasm kernels serve. If there is one and our C does not compile, the build fails.
// `--sanitize FILE` builds it there with the address and undefined-behaviour sanitizers instead.
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import headers from 'node-api-headers';
import { BUILDS, defineBuilds } from './native-builds.mjs';

const { sanitize } = parseArgs({ options: { sanitize: { type: 'string' } } }).values;
const script = fileURLToPath(import.meta.url);
const sources = join(script, '../../c');
const target = sanitize ? resolve(sanitize) : join(script, '../../native/linux-x64.node');
const compiler = process.env.CC ?? 'cc';

const flags = [
  ...['-std=gnu11', '-fPIC', '-fvisibility=hidden', '-pthread', '-fno-math-errno', '-ffp-contract=fast', '-Wall'],
  ...(sanitize
    ? ['-O1', '-g', '-DVTG_SANITIZE', '-fsanitize=address,undefined', '-fno-sanitize-recover=all']
    : ['-O2']),
];

const compile = (...args) => promisify(execFile)(compiler, [...flags, ...args], { cwd: sources });
const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isUpToDate() {
  const inputs = [script, ...readdirSync(sources, { recursive: true }).map((name) => join(sources, name))];
  return inputs.every((input) => changed(input) < changed(target));
}

/** Whether the compiler can build a program that needs what ours does. It may be old, or lack the C library's headers. */
function canCompile(options = []) {
  const input = ['immintrin', 'pthread', 'stdatomic', 'stdlib'].map((name) => `#include <${name}.h>\n`).join('');
  const folder = mkdtempSync(join(tmpdir(), 'vtg-'));
  const args = [...flags, ...options, '-shared', '-x', 'c', '-', '-o', join(folder, 'probe')];
  const { status } = spawnSync(compiler, args, { input });
  rmSync(folder, { recursive: true });
  return status === 0;
}

async function build() {
  mkdirSync(dirname(target), { recursive: true });
  const folder = mkdtempSync(`${target}-`);
  try {
    const builds = BUILDS.x64.filter((build) => !build.optional || canCompile(build.flags));
    const objects = builds.map(async ({ name, flags: options }) => {
      const object = join(folder, `${name}.o`);
      await compile(...options, `-DRUN_KERNEL=run_kernel_${name}`, '-c', 'kernels.c', '-o', object);
      return object;
    });
    const inputs = [
      ...['addon', 'job', 'pool', 'processor', 'platform-posix'].map((name) => `hosts/${name}.c`),
      ...(await Promise.all(objects)),
    ];
    await compile(
      '-shared',
      defineBuilds(builds),
      '-I',
      headers.include_dir,
      ...inputs,
      '-ldl',
      '-o',
      join(folder, 'addon'),
    );
    renameSync(join(folder, 'addon'), target);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (sanitize) await build();
else if (process.platform !== 'linux' || process.arch !== 'x64') {
  console.error('The native kernels are for Linux x64, so vtg will use its wasm kernels.');
} else if (!isUpToDate()) {
  await build().catch((error) => {
    rmSync(target, { force: true }); // An older addon may not match today's calls.
    if (canCompile()) {
      console.error(`The native kernels did not compile. Set CC=none to build without them.\n${error.message}`);
      process.exitCode = 1;
    } else console.error(`There is no working C compiler named ${compiler}, so vtg will use its wasm kernels.`);
  });
}
