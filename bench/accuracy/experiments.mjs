// What is trained and printed for each data set. See docs/results.md.
import { bestOf, contest, contestant } from './contest.mjs';
import { without } from './f2g-without.mjs';
import { withHeldOut } from './held-out.mjs';
import { printRewording } from './rewording.mjs';
import { blindTwin, finishRuns, runOf, variant } from './runs.mjs';
import { printContest, printCosts, printDifferences, printHealth } from './tables.mjs';

const poolSizeOf = ({ flags }) => Number(flags.set.findLast((one) => one.startsWith('poolSize='))?.split('=')[1] ?? 8);

function printDiagnostics(dataSet, { models: [, f2g], twins: [, twin] }, splits) {
  const metrics = [`Retrieve@${poolSizeOf(f2g)}-mIoU`, 'Cited-mIoU', 'Refined-mIoU', 'Center-AP'];
  return printDifferences('diagnostics', dataSet, [twin, f2g], splits, { metrics });
}

/** A random temporal module may do better if it learns in Stage 2, so both ways are tried. */
async function withoutStage1(dataSet, full) {
  const resting = variant(full, 'No Stage 1', { stages: '2,3' });
  const set = ['stage2.freeze=[]', 'stage2.groups=[{paths: [temporal], rateScale: 0.1}]'];
  const candidates = [resting, { ...variant(resting, 'learning', { set }), label: resting.label }];
  return candidates[await bestOf(dataSet, candidates)];
}

/** F2G's Tables 4 and 5. The two rows that the paper rests on get every seed, and the others the first. */
async function ablateF2G(dataSet, full) {
  const once = (label, flags) => variant(full, label, flags, full.seeds.slice(0, 1));
  const noStage1 = await withoutStage1(dataSet, full);
  const onActions = { stages: 2, train: dataSet.actions, val: false, text: false };
  const actions = variant(noStage1, 'Stage 2 on actions', onActions, full.seeds.slice(0, 1));
  const sizes = [4, ...dataSet.poolSizes].filter((size) => size !== poolSizeOf(full));
  const rows = [
    noStage1,
    variant(full, 'No citation', { set: 'cite=false' }),
    once('No SIGReg', { set: 'sigregWeight=0' }),
    once('Stage-2 action-only', { init: runOf(dataSet, actions, full.seeds[0]) }),
    once('No evidence tokens', { set: 'evidenceTokens=0' }),
    ...sizes.map((size) => once(`K = ${size}`, { set: `poolSize=${size}` })),
    ...[2, 8].map((tokens) => once(`M = ${tokens}`, { set: `evidenceTokens=${tokens}` })),
  ];
  await finishRuns(dataSet, [actions], []);
  await finishRuns(dataSet, rows, ['test']);
  await printDifferences("F2G's Tables 4 and 5", dataSet, [full, ...rows], ['test']);
}

/** HERO's Table 3, whose first row is EMB. With one level, a model gets EMB's dropout, and EMB is also tried with HERO's. */
async function ablateHero(dataSet, full, base) {
  const parts = ['HEM', 'SGVF', 'CMTR'];
  const subsets = [
    ...parts.map((part) => [part]),
    ...parts.toReversed().map((left) => parts.filter((part) => part !== left)),
  ];
  const rows = subsets.map((kept) => {
    const set = parts.map((part) => `${part.toLowerCase()}=${kept.includes(part)}`);
    if (!kept.includes('HEM')) set.push('dropout=0.2');
    return variant(full, kept.join(' and '), { set }, full.seeds.slice(0, 1));
  });
  rows.unshift(variant(base, "EMB with HERO's dropout", { set: 'dropout=0.35' }, base.seeds.slice(0, 1)));
  await finishRuns(dataSet, rows, ['test-unseen']);
  await printDifferences("HERO's Table 3", dataSet, [base, ...rows, full], ['test-unseen']);
}

/** F2G without each path that the paper does not have. These decide what stays, so no test split is read. */
async function ablateAdditions(dataSet, full, split, additions) {
  const rows = Object.entries(additions).map(([label, flags]) => variant(full, label, flags, full.seeds.slice(0, 1)));
  await finishRuns(dataSet, [full, ...rows], [split]);
  await printDifferences('F2G without our additions', dataSet, [full, ...rows], [split]);
}

export async function reelsExperiment(dataSet, flags) {
  const field = await contest(dataSet, ['test', 'test-unseen'], flags);
  const [hero, f2g, emb, vslnet] = field.models;
  for (const split of ['test', 'test-unseen']) await printContest(dataSet, field, [split]);
  await printDifferences('against VSLNet', dataSet, [vslnet, hero, f2g, emb], ['test']);
  await printDiagnostics(dataSet, field, ['test']);
  printHealth(dataSet, [f2g, hero]);
  printCosts(dataSet, field.models);
  await Promise.all([
    ablateF2G(dataSet, f2g),
    ablateHero(dataSet, hero, emb),
    ablateAdditions(dataSet, f2g, 'val', {
      'No cosines with neighbours': { set: 'reach=0' },
      "No boundary logits of a step's own": without('reasoner.head.boundaries'),
      'Content at full scale': { set: ['contentScale=1', 'contentDropout=0'] },
    }),
  ]);
}

export async function charadesExperiment(dataSet, flags) {
  const splits = ['test-iid', 'test-ood'];
  const field = await contest(dataSet, splits, flags);
  const [hero, f2g, emb, vslnet] = field.models;
  for (const group of [splits, ...splits.map((split) => [split])]) await printContest(dataSet, field, group);
  await printDifferences('against VSLNet', dataSet, [vslnet, hero, f2g, emb], splits);
  await printDiagnostics(dataSet, field, splits);
  printHealth(dataSet, [f2g, hero]);
  printCosts(dataSet, field.models);

  const fifth = withHeldOut(dataSet);
  await finishRuns(fifth, [...field.models, ...field.twins], ['held-out']);
  await printContest(fifth, field, ['held-out']);
  await ablateAdditions(fifth, f2g, 'held-out', {
    'No features in the reasoner': without('reasoner.steps.video'),
  });
}

export async function qvhighlightsExperiment(dataSet, flags) {
  const field = await contest(dataSet, ['val'], flags);
  const [hero, f2g] = field.models;
  await printContest(dataSet, field, ['val'], { metrics: ['R1@0.5', 'R1@0.7', 'mAP'], protocol: 'moment-detr' });
  // The official evaluator has no mIoU.
  await printContest(dataSet, field, ['val'], { metrics: ['mIoU'] });
  await printDiagnostics(dataSet, field, ['val']);
  printHealth(dataSet, [f2g, hero]);
  printCosts(dataSet, field.models);
}

/** HERO and EMB at their default rate, on queries that are reworded, beside the same runs on shuffled ones. */
export async function rewordingExperiment(dataSet, { seeds, twinSeeds }, { original, wording }) {
  const systems = ['EMB', 'HERO'].map((label) => contestant(dataSet, label, seeds));
  const twins = systems.map((system) => blindTwin(system, twinSeeds));
  await finishRuns(dataSet, systems, [original, 'shuffled', wording, `${wording}-shuffled`]);
  await finishRuns(dataSet, twins, [wording]);
  await printDifferences('against EMB', dataSet, [...systems, ...twins], [wording]);
  await printRewording(dataSet, systems, original, wording);
}
