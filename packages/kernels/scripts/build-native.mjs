// Compiles the addon into native/, where there is a C compiler on Linux x64. It is left alone if it is up to date.
// `--sanitize FILE` builds it there with the address and undefined-behaviour sanitizers instead.
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import headers from 'node-api-headers';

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
const instructionSets = { avx2: ['-mavx2', '-mfma'], avx512: ['-mavx512f', '-mavx512dq', '-mfma'] };

const compile = (...args) => promisify(execFile)(compiler, [...flags, ...args], { cwd: sources });
const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isUpToDate() {
  const inputs = [script, ...readdirSync(sources, { recursive: true }).map((name) => join(sources, name))];
  return inputs.every((input) => changed(input) < changed(target));
}

async function build() {
  mkdirSync(dirname(target), { recursive: true });
  const folder = mkdtempSync(`${target}-`);
  try {
    const objects = Object.entries(instructionSets).map(async ([name, options]) => {
      const object = join(folder, `${name}.o`);
      await compile(...options, `-DRUN_KERNEL=run_kernel_${name}`, '-c', 'kernels.c', '-o', object);
      return object;
    });
    const inputs = ['hosts/addon.c', 'hosts/pool.c', ...(await Promise.all(objects))];
    // `nodelete`: the pool's threads outlive a worker thread that loaded the addon.
    await compile('-shared', '-Wl,-z,nodelete', '-I', headers.include_dir, ...inputs, '-o', join(folder, 'addon'));
    renameSync(join(folder, 'addon'), target);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (sanitize) await build();
else if (process.platform !== 'linux' || process.arch !== 'x64') {
  console.error('The native kernels are for Linux x64, so vtg will use its wasm kernels.');
} else if (spawnSync(compiler, ['--version']).status !== 0) {
  console.error(`There is no C compiler named ${compiler}, so vtg will use its wasm kernels.`);
} else if (!isUpToDate()) {
  await build().catch((error) => {
    rmSync(target, { force: true }); // An older addon may not match today's calls.
    console.error(`The native kernels did not compile, so vtg will use its wasm kernels.\n${error.message}`);
  });
}
