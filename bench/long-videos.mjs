// How well a run with two encoders finds its queries once videos are joined into long ones. See docs/training.md.
//   node bench/long-videos.mjs RUN QUERIES.jsonl FEATURES GLOVE [VIDEOS_IN_EACH]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, preprocess, windowed } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { useFastBackend } from '@vtg/kernels';
import { parseAnnotations, recall, repairAnnotations } from '@vtg/metrics';
import { builtInModels } from '@vtg/pipeline';

const [run, queries, folder, glove, size = '10'] = process.argv.slice(2);
await useFastBackend({ threads: 1 });
const [features, text] = [await openFeatures(folder), await openText(glove)];
const checkpoint = readFileSync(join(run, 'model.safetensors'));
const model = await loadModel(checkpoint, { models: builtInModels, encoders: [text] });
const { annotations } = repairAnnotations(parseAnnotations(readFileSync(queries, 'utf8')).annotations);

/** Videos one after another, with their queries on the new clock. */
async function joined(videos) {
  const [values, asked] = [[], []];
  let [steps, video] = [0];
  for (const name of videos) {
    const own = annotations.filter((annotation) => annotation.video === name);
    video = await features.read(name, own[0].duration);
    const offset = steps * video.step;
    const shift = ({ start, end }) => ({ start: start + offset, end: end + offset });
    asked.push(...own.map(({ query, spans }) => ({ query, truth: spans.map(shift) })));
    values.push(video.values);
    steps += video.steps;
  }
  const all = Float32Array.from(values.flatMap((part) => [...part]));
  return { video: { ...video, values: all, steps, duration: steps * video.step }, asked };
}

const whole = {
  async index(video) {
    const index = await model.network.index(preprocess(video, model.card.preprocessing));
    return { find: async (query) => index.find((await text.encode([query]))[0]), dispose: () => index.dispose() };
  },
};
const systems = {
  'seen whole': whole,
  'windows, own scores': windowed(model, { seconds: model.card.video.duration }),
  'windows, the default': model,
};

const names = [...new Set(annotations.map(({ video }) => video))];
for (const [label, grounder] of Object.entries(systems)) {
  const cases = [];
  for (let at = 0; at + Number(size) <= names.length; at += Number(size)) {
    const { video, asked } = await joined(names.slice(at, at + Number(size)));
    const index = await grounder.index(video);
    for (const { query, truth } of asked) cases.push({ truth, moments: (await index.find(query)).moments });
    index.dispose();
  }
  console.log(`${label}: R1@0.5 ${(100 * recall(cases, { threshold: 0.5 })).toFixed(1)} on ${cases.length} queries`);
}
