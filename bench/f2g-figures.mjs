// Draws the pictures of docs/f2g.md from the runs of seed 0 that `pnpm bench:reels`, `bench:qvhighlights` and
// `bench:charades` made.
//   VTG_DATA=... pnpm bench:f2g-figures
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeCheckpoint, decodeTrainerState, padSequences, preprocess } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { TemporalModule } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { citationScores, parseAnnotations, parsePredictions, repairAnnotations } from '@vtg/metrics';
import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { tuned } from './accuracy/contest.mjs';
import { charades, qvhighlights, reels } from './accuracy/data-sets.mjs';
import { runOf } from './accuracy/runs.mjs';
import { draw, gapChart, latentChart, poolChart, stageChart } from './f2g/charts.mjs';

const BINS = 10;
const PICTURES = join(import.meta.dirname, '../docs/images');
const runFile = ({ run }, name) => join(run, name);
const readAnnotations = (file) =>
  repairAnnotations(parseAnnotations(readFileSync(file, 'utf8')).annotations).annotations;

const withRun = async (dataSet) => ({
  ...dataSet,
  run: runOf(dataSet, await tuned(dataSet, 'F2G', { seeds: ['0'] }), 0),
});

function answered(dataSet, splits) {
  return splits.flatMap((split) => {
    const predictions = parsePredictions(readFileSync(runFile(dataSet, `${split}.jsonl`), 'utf8'));
    return readAnnotations(dataSet.queries[split])
      .map((annotation, at) => ({ ...predictions[at], ...annotation, truth: annotation.spans }))
      .filter(({ truth }) => truth.length > 0);
  });
}

/** The rows' coordinates on their first two principal components. */
function project(rows) {
  const centred = new Matrix(rows).center('column');
  const axes = new SingularValueDecomposition(centred, { autoTranspose: true }).rightSingularVectors;
  return centred.mmul(axes.subMatrixColumn([0, 1])).to2DArray();
}

/** A video's features, and its latents as Stage 1 left them. */
async function latentPoints(dataSet, { video, duration, truth }) {
  const { card } = decodeCheckpoint(readFileSync(runFile(dataSet, 'model.safetensors')));
  const { weights } = decodeTrainerState(readFileSync(runFile(dataSet, 'state-1.safetensors')));
  const temporal = new TemporalModule({
    ...card.options,
    inputDim: card.video.dim,
    layers: card.options.temporalLayers,
  });
  temporal.load(
    Object.fromEntries(Object.keys(temporal.parameters()).map((path) => [path, weights[`temporal.${path}`]])),
  );
  const features = preprocess(
    await (await openFeatures(dataSet.train.features)).read(video, duration),
    card.preprocessing,
  );
  const input = padSequences([features]);
  const spaces = { Features: input, 'Latents after Stage 1': temporal.forward(input) };
  return Object.entries(spaces).flatMap(([space, { values }]) =>
    project(values.arraySync()[0]).map(([x, y], step) => {
      const second = (step + 0.5) * features.step;
      return {
        space,
        x,
        y,
        second,
        place: truth.some(({ start, end }) => start <= second && second < end) ? 'Inside' : 'Outside',
      };
    }),
  );
}

await useFastBackend();
mkdirSync(PICTURES, { recursive: true });
const joined = await withRun(await reels());
const sets = {
  Reels: answered(joined, ['test']),
  QVHighlights: answered(await withRun(await qvhighlights()), ['val']),
  'Charades-small': answered(await withRun(charades()), ['test-iid', 'test-ood']),
};

// Not a chosen success: the query whose answer has the median IoU.
const byIou = sets.Reels.map((one) => ({ ...one, overlap: citationScores([one]).refined })).sort(
  (a, b) => a.overlap - b.overlap,
);
const shown = byIou[byIou.length >> 1];
console.log(
  `The pool and the latents are those of query ${shown.id}, whose answer has an IoU of ${shown.overlap.toFixed(2)}.`,
);
const bars = [
  ...shown.pool.map((unit, id) => ({ ...unit, label: `Unit ${id}`, kind: id === shown.cited ? 'Cited unit' : 'Unit' })),
  { ...shown.moments[0], label: 'Answer', kind: 'Measured' },
  { ...shown.truth[0], label: 'Truth', kind: 'True' },
];
await draw(poolChart(bars, shown.duration), join(PICTURES, 'f2g-pool.svg'));
await draw(latentChart(await latentPoints(joined, shown)), join(PICTURES, 'f2g-latents.svg'));

const stages = Object.entries(sets).flatMap(([dataSet, cases]) => {
  const { retrieve, cited, refined } = citationScores(cases);
  return Object.entries({ 'Retrieve@K': retrieve, Cited: cited, Refined: refined }).map(([stage, mean]) => ({
    dataSet,
    stage,
    mIoU: 100 * mean,
  }));
});
await draw(stageChart(stages), join(PICTURES, 'f2g-stages.svg'));

const gaps = Object.entries(sets).flatMap(([dataSet, cases]) => {
  const bins = cases.map((one) => Math.min(Math.floor(citationScores([one]).gap * BINS), BINS - 1));
  return Array.from({ length: BINS }, (_, bin) => ({
    dataSet,
    from: bin / BINS,
    to: (bin + 1) / BINS,
    share: (100 * bins.filter((each) => each === bin).length) / bins.length,
  }));
});
await draw(gapChart(gaps), join(PICTURES, 'f2g-gaps.svg'));
