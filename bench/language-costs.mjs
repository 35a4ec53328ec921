// What the evidence adds to a language model's work, and whether a model at the size limit trains. Run it on an idle machine.
//   pnpm bench:language-costs [--reasoner MODEL] [--largest]
import { parseArgs } from 'node:util';
import * as tf from '@tensorflow/tfjs';
import { padSequences, toSteps, train } from '@vtg/core';
import { F2G } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { Llama } from '@vtg/models';
import { openLanguageModel } from '@vtg/pipeline/node';
import { normal } from './speed/training.mjs';

const { reasoner, largest } = parseArgs({
  options: {
    reasoner: { type: 'string', default: 'HuggingFaceTB/SmolLM2-135M-Instruct' },
    largest: { type: 'boolean' },
  },
}).values;
await useFastBackend({ threads: 2 });
const text = await openLanguageModel(reasoner);
const QUERY = 'a person puts a book on the shelf.';
const video = { values: await normal([30, 512]).data(), steps: 30, dim: 512, step: 1, duration: 30 };
const create = (options) =>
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

async function printCosts(label, options) {
  const passes = [];
  const model = create(options);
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

/** Qwen3-0.6B's shape with 31 layers in place of 28, which is just under the limit. The weights are constants. */
function largestDecoder() {
  const decoder = new Llama({
    ...text.decoder.config,
    model_type: 'qwen3',
    vocab_size: 151_936,
    hidden_size: 1024,
    intermediate_size: 3072,
    num_hidden_layers: 31,
    num_attention_heads: 16,
    num_key_value_heads: 8,
    head_dim: 128,
    tie_word_embeddings: true,
  });
  for (const weight of Object.values(decoder.parameters())) tf.tidy(() => weight.assign(tf.fill(weight.shape, 0.001)));
  console.log(`${Math.round(count(decoder.parameters()) / 1e6)} million parameters`);
  return decoder.freeze();
}

/** Two steps on batches of 1, 2, 4 and 8 queries, each on a video of its own, until the heap is full. */
async function trainLargest() {
  text.decoder.dispose();
  const model = create({ text: { ...text, decoder: largestDecoder() } });
  for (const size of [1, 2, 4, 8]) {
    const each = (value) => new Array(size).fill(value);
    const span = { start: 4, end: 12 };
    const load = async () => ({
      video: padSequences(each(video)),
      times: each(video),
      spans: each([span]),
      targets: each([toSteps(span, video)]),
      texts: each({ query: QUERY }),
    });
    const data = { batchesPerEpoch: 2, epoch: () => new Array(2).fill({ describe: () => 'a generated batch', load }) };
    const began = performance.now();
    const refusal = await train({ model, data, settings: { epochs: 1 } }).then(
      () => undefined,
      (error) => error.message,
    );
    const peakMb = Math.round(process.resourceUsage().maxRSS / 1e3);
    console.log(
      JSON.stringify({ videos: size, seconds: Math.round((performance.now() - began) / 2000), peakMb, refusal }),
    );
    if (refusal) return;
  }
}

if (largest) await trainLargest();
else {
  await printCosts('With the pool', {});
  await printCosts('+FT', { showPool: false, evidenceTokens: 0 });
}
