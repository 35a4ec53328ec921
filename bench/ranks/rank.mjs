// One process of bench/ranks.mjs, alone or under mpirun: `node rank.mjs JOBS.json FOLDER`. It trains each job on one thread,
// and rank 0 writes the job's checkpoint and times to the folder.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { trainModel, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { emb, hero } from '@vtg/hero';
import { useFastBackend } from '@vtg/kernels';
import { parseAnnotations } from '@vtg/metrics';
import { momentDetr } from '@vtg/pipeline';
import { openMpi } from '@vtg/pipeline/node';

const [jobsFile, folder] = process.argv.slice(2);
const file = (name) => join(process.env.VTG_DATA, 'charades', name);
const read = (name) => parseAnnotations(readFileSync(file(name), 'utf8')).annotations;
const ranks = await openMpi();
const [features, text] = [await openFeatures(file('features')), await openText(file('glove.txt'))];
// With one query for each video, a stage on videos has as many batches as one on queries.
const queries = [...new Map(read('train.jsonl').map((query) => [query.video, query])).values()];
const val = read('val.jsonl').slice(0, 2);

function now() {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now(), processor: (user + system) / 1000 };
}

for (const { name, model: kind, examples, kernels, ...options } of JSON.parse(readFileSync(jobsFile, 'utf8'))) {
  await useFastBackend({ threads: 1, kernels });
  const times = [];
  const { model } = await trainModel({
    definition: [vslnet, emb, hero, f2g, momentDetr].find((definition) => definition.kind === kind),
    inputs: { features, text, train: queries.slice(0, examples), val },
    ...options,
    ranks,
    onProgress: () => times.push(now()),
    onWarning: (message) => message.includes('ranks') && console.error(message),
  });
  if (!ranks?.rank) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.safetensors`), await model.save());
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(times));
  }
  model.dispose();
}
