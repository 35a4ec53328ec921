// Fits the constants behind a finder's scores on QVHighlights' test split, which is reported nowhere.
//   VTG_DATA=... pnpm bench:find-fit
import { similarityGrounder } from '@vtg/core';
import { auroc, recall } from '@vtg/metrics';
import { openTextModel } from '@vtg/pipeline/node';
import { Matrix, solve } from 'ml-matrix';
import { MINILM } from './accuracy/data-sets.mjs';
import { inRuns, joined, mismatched, readQueries, TWO_HOURS } from './find/captioned.mjs';

// Those of packages/pipeline/src/finder/scores.ts. A good fit gives a gain near 1 and an offset near 0.
const CALIBRATION = { midpoint: 0.3, slope: 17 };

const test = readQueries('highlight_test_with_gt.jsonl');
const grounder = similarityGrounder([{ text: await openTextModel(MINILM, { threads: 1 }), ...CALIBRATION }]);

/** Logistic regression on the log-odds of the scores, by Newton's method. */
function refit(cases) {
  const x = new Matrix(cases.map(({ confidence }) => [Math.log(confidence / (1 - confidence)), 1]));
  let weights = Matrix.zeros(2, 1);
  for (let round = 0; round < 20; round++) {
    const chances = x
      .mmul(weights)
      .to1DArray()
      .map((logit) => 1 / (1 + Math.exp(-logit)));
    const errors = Matrix.columnVector(chances.map((chance, at) => Number(cases[at].present) - chance));
    const curvature = x
      .transpose()
      .mulRowVector(chances.map((chance) => chance * (1 - chance)))
      .mmul(x);
    weights = weights.add(solve(curvature, x.transpose().mmul(errors)));
  }
  return weights.to1DArray();
}

for (const size of [1, 4, 12, TWO_HOURS]) {
  const runs = inRuns(test, size);
  const [cases, answers] = [[], []];
  for (const [at, strangers] of mismatched(runs).entries()) {
    const { features, queries } = await joined(runs[at]);
    const index = await grounder.index(features);
    for (const asked of [...queries, ...strangers]) {
      const { moments } = await index.find(asked.query);
      const present = queries.includes(asked);
      cases.push({ present, confidence: moments[0].score });
      if (present) answers.push({ truth: asked.spans, moments });
    }
  }
  const [gain, offset] = refit(cases);
  const figures = {
    videos: size,
    'R1@0.5': recall(answers, { threshold: 0.5 }),
    'R1@0.7': recall(answers, { threshold: 0.7 }),
    auroc: auroc(cases),
    gain,
    offset,
    'log-odds at even chances': -offset / gain,
  };
  console.log(
    Object.entries(figures)
      .map(([name, value]) => `${name} ${Number(value.toFixed(3))}`)
      .join(', '),
  );
}
