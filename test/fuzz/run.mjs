// Fuzzes one parser: `pnpm fuzz TARGET [--seconds 600] [--seed 1] [--seeds FOLDER]`. Times are processor time.
// An input that shows a fault is saved under reports/fuzz, and the exit code is 1.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { build } from 'tsup';

const TARGETS = ['npy', 'safetensors', 'answers', 'annotations', 'subtitles'];
const SECONDS_PER_INPUT = 2;
const HEAP_MB = 256;
/** For the whole process, since typed arrays lie outside the heap. */
const RESIDENT_MB = 768;
const REPORTS = 'reports/fuzz';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '600' },
    seed: { type: 'string', default: '1' },
    seeds: { type: 'string' },
  },
});
const [name] = positionals;
if (!TARGETS.includes(name) || !(Number(options.seconds) > 0)) {
  console.error(`Usage: pnpm fuzz ${TARGETS.join('|')} [--seconds 600] [--seed 1] [--seeds FOLDER]`);
  process.exit(2);
}

const shared = (Type, length) => new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
const counts = { result: shared(Uint32Array, 1), refusal: shared(Uint32Array, 1), fault: shared(Uint32Array, 1) };
const current = { bytes: shared(Uint8Array, 2 ** 20), length: shared(Uint32Array, 1) };
const inputsRun = () => counts.result[0] + counts.refusal[0] + counts.fault[0];

function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

let saved = 0;
function save({ input, cause }) {
  const path = join(REPORTS, `${name}-${options.seed}-${++saved}`);
  mkdirSync(REPORTS, { recursive: true });
  writeFileSync(path, input);
  console.log(`${path}: ${cause}`);
}

/** Runs a worker until the deadline. Resolves early, with the cause, if an input takes too much time or memory. */
async function watch(script, seed, deadline) {
  const worker = new Worker(script, {
    workerData: { name, seed, seedFolder: options.seeds, counts, current },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, stackSizeMb: 1 },
  }).on('message', save);
  let timer;
  try {
    return await new Promise((resolve, reject) => {
      worker.on('error', (error) => (error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? resolve : reject)(error));
      let last = { inputs: inputsRun(), at: processorSeconds() };
      timer = setInterval(() => {
        const now = { inputs: inputsRun(), at: processorSeconds() };
        if (now.inputs !== last.inputs) last = now;
        if (now.at - last.at > SECONDS_PER_INPUT) resolve(`it took over ${SECONDS_PER_INPUT} s`);
        else if (process.memoryUsage.rss() > RESIDENT_MB * 2 ** 20) resolve(`it took over ${RESIDENT_MB} MB`);
        else if (last.at > deadline) resolve(undefined);
      }, 100);
    });
  } finally {
    clearInterval(timer);
    await worker.terminate();
  }
}

const outDir = mkdtempSync(join(tmpdir(), 'vtg-fuzz-'));
try {
  await build({
    entry: ['test/fuzz/worker.ts'],
    outDir,
    format: 'cjs',
    noExternal: [/./],
    config: false,
    silent: true,
  });
  const start = processorSeconds();
  const deadline = start + Number(options.seconds);
  for (let round = 0; processorSeconds() < deadline; round++) {
    const cause = await watch(join(outDir, 'worker.cjs'), `${options.seed}/${round}`, deadline);
    if (!cause) break;
    counts.fault[0]++;
    save({ input: current.bytes.slice(0, current.length[0]), cause });
  }
  console.log(
    `${name}: ${inputsRun()} inputs in ${Math.round(processorSeconds() - start)} s: ${counts.result[0]} results, ` +
      `${counts.refusal[0]} refusals, ${counts.fault[0]} faults. Peak ${process.resourceUsage().maxRSS >> 10} MB.`,
  );
  process.exitCode = counts.fault[0] > 0 ? 1 : 0;
} finally {
  rmSync(outDir, { recursive: true });
}
