// One rank of ranks.test.ts. It trains the built packages on each job that it is sent.
import { parentPort } from 'node:worker_threads';
import * as tf from '@tensorflow/tfjs';
import { Rng, trainModel, vslnet } from '@vtg/core';
import { f2g } from '@vtg/f2g';
import { emb, hero } from '@vtg/hero';
import { useFastBackend } from '@vtg/kernels';
import { momentDetr } from '@vtg/pipeline';
import { openLanguageModel, runFolder } from '@vtg/pipeline/node';
import { OWN_MODELS } from './own-models.mjs';
import { threadGroup } from './thread-group.mjs';

const DIM = 5;
const WORDS = ['a', 'dog', 'runs', 'in', 'the', 'park'];

function vectors(name, steps) {
  const rng = new Rng(name);
  return { values: Float32Array.from({ length: steps * DIM }, () => rng.normal()), steps, dim: DIM };
}

/** The rows differ in all that a loss counts or pads: steps, words, spans and unknown words. A video has two queries. */
function annotations(prefix, count) {
  const rng = new Rng(prefix);
  return Array.from({ length: count }, (_, at) => {
    const video = `${prefix}-${at >> 1}`;
    const duration = new Rng(video).integer(3, 14);
    const starts = Array.from({ length: rng.integer(1, 2) }, () => rng.integer(0, duration - 2));
    const spans = starts.map((start) => ({ start, end: rng.integer(start + 1, duration) }));
    const query = rng.shuffled(WORDS).slice(rng.integer(0, 4)).join(' ');
    return { id: `${prefix}${at}`, video, duration, query, spans, origin: prefix };
  });
}

const words = {
  id: 'words',
  dim: DIM,
  encode: async (queries) =>
    queries.map((query) => {
      const unknown = query.split(' ').map((word) => word === 'park');
      return { ...vectors(query, unknown.length), unknown, sentence: vectors(query, 1).values };
    }),
};

async function run({ memory, rank, size, kind, reasoner, footage = '', stopAt, out, resume, ...options }) {
  const read = async (video, duration) => ({ ...vectors(footage + video, duration), step: 1, duration });
  const languageModel = reasoner && (await openLanguageModel(reasoner, { dtype: 'f32' }));
  const inputs = { features: { location: 'memory', read }, text: languageModel ?? words };
  const told = { warnings: [], notices: [] };
  const controller = new AbortController();
  const group = threadGroup(memory, rank, size);
  let updates = 0;
  // Only the gradients make so long a sum of floats.
  function allReduce(values) {
    group.allReduce(values);
    if (values instanceof Float32Array && values.length > 40 && ++updates === stopAt) controller.abort();
  }
  const before = tf.memory().numTensors;
  const outcome = await trainModel({
    definition: [vslnet, emb, hero, f2g, momentDetr, ...OWN_MODELS].find((one) => one.kind === kind),
    inputs: { ...inputs, train: annotations('train', 21), val: annotations('val', 6) },
    ...options,
    out: out && runFolder(out, { resume }),
    ranks: { rank, size, allReduce },
    signal: controller.signal,
    onNotice: (message) => told.notices.push(message),
    onWarning: (message) => told.warnings.push(message),
  }).then(
    async ({ model, log }) => ({ log, weights: await model.network.weights().finally(() => model.dispose()) }),
    ({ name, code, message }) => ({ error: { name, code, message } }),
  );
  const leaked = tf.memory().numTensors - before;
  languageModel?.[Symbol.dispose]();
  return { ...outcome, ...told, leaked };
}

await useFastBackend({ threads: 1, kernels: 'wasm' });
parentPort.on('message', async (job) => parentPort.postMessage(await run(job)));
