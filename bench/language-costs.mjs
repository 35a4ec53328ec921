// What the evidence adds to a language model's work. Run it on an idle machine.
//   pnpm bench:language-costs [--reasoner MODEL] [--dtype TYPE]
// With --largest: the peak memory of a process that answers a query with a generated model of 2 billion parameters,
// at its first start and at its second. That needs 7 GB in the temporary folder.
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { F2G } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { openModelFiles } from '@vtg/models/node';
import { openLanguageModel } from '@vtg/pipeline/node';
import { generateModel } from './language/generated-model.mjs';
import { normal } from './speed/training.mjs';

const { reasoner, dtype, largest, answer } = parseArgs({
  options: {
    reasoner: { type: 'string', default: 'HuggingFaceTB/SmolLM2-135M-Instruct' },
    dtype: { type: 'string', default: 'int8' },
    largest: { type: 'boolean' },
    // What --largest has each of its processes do.
    answer: { type: 'boolean' },
  },
}).values;
const { description } = await useFastBackend({ threads: 2 });
const QUERY = 'a person puts a book on the shelf.';
const video = { values: await normal([30, 512]).data(), steps: 30, dim: 512, step: 1, duration: 30 };
const create = (text, options) =>
  new F2G({ videoDim: video.dim, textDim: 1, reasoner: 'language', text, seed: 0, ...options });
const count = (variables) => Object.values(variables).reduce((sum, { size }) => sum + size, 0);

async function medianMs(work) {
  const times = [];
  while (times.length < 9) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return Math.round(times.sort((a, b) => a - b)[4]);
}

async function printCosts(label, text, options) {
  const passes = [];
  const model = create(text, options);
  const { tokens } = model.reasoner;
  const embed = tokens.embed.bind(tokens);
  tokens.embed = (ids, ...rest) => passes.push(ids.length) && embed(ids, ...rest);
  const index = await model.index(video);
  const [prefixTokens] = passes;
  const indexMs = await medianMs(async () => (await model.index(video)).dispose());
  const queryMs = await medianMs(() => index.find({ text: QUERY }));
  const parameters = Object.fromEntries(
    ['temporal', 'proposals', 'evidence'].map((part) => [part, count(model[part]?.parameters() ?? {})]),
  );
  for (const part of ['adapter', 'tokens', 'pointer'])
    parameters[part] = count(model.reasoner[part]?.parameters() ?? {});
  console.log(label, JSON.stringify({ prefixTokens, indexMs, queryMs, parameters }));
}

/** Loads the model, indexes a video and answers one query. */
async function printAnswer() {
  const seconds = {};
  async function timed(name, work) {
    const began = performance.now();
    const result = await work();
    seconds[name] = Number(((performance.now() - began) / 1000).toFixed(1));
    return result;
  }
  const model = create(await timed('load', () => openLanguageModel(reasoner, { dtype })));
  const index = await timed('index', () => model.index(video));
  const [{ start, end, score }] = (await timed('query', () => index.find({ text: QUERY }, { limit: 1 }))).moments;
  if (!(start < end && Number.isFinite(score))) throw new Error('The model gave no valid answer.');
  const peakMb = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
  console.log(JSON.stringify({ peakMb, seconds, answer: [start, end] }));
}

async function printLargest() {
  const folder = await mkdtemp(join(tmpdir(), 'vtg-largest-'));
  try {
    const parameters = await generateModel(folder, await openModelFiles(reasoner));
    console.log(`${Math.round(parameters / 1e6)} million parameters as ${dtype}, on the ${description}`);
    const args = [fileURLToPath(import.meta.url), '--answer', '--reasoner', folder, '--dtype', dtype];
    const env = { ...process.env, VTG_CACHE: join(folder, 'cache') };
    for (const start of ['First', 'Second']) {
      const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
      console.log(`${start} start: ${(stdout + stderr).trim()}`);
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}

if (largest) await printLargest();
else if (answer) await printAnswer();
else {
  const text = await openLanguageModel(reasoner, { dtype });
  await printCosts('With the pool', text, {});
  await printCosts('+FT', text, { showPool: false, evidenceTokens: 0 });
}
