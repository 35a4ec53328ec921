import { vtg } from '../command.mjs';
import { answersOf } from './runs.mjs';
import { printTable, withInterval } from './tables.mjs';

const METRICS = ['MR-full-R1@0.5', 'MR-full-mIoU'];

/** The figures of a system on one wording, and of the same runs on the shuffled sentences. */
async function againstControl(dataSet, system, split, control) {
  const pred = [control, split].map((name) => answersOf(dataSet, system, [name], name));
  const { output } = await vtg(['compare'], { truth: dataSet.queries[split], pred, metric: METRICS, json: true });
  const [shuffled, asked] = JSON.parse(output).systems;
  return { shuffled: shuffled.figures, asked: asked.figures };
}

function cells({ shuffled, asked }, metric) {
  return [asked[metric].value.toFixed(1), shuffled[metric].value.toFixed(1), withInterval(asked[metric].difference)];
}

/** Prints how much of its lead over the shuffled-query control each system keeps when the queries are reworded. */
export async function printRewording(dataSet, systems, original, wording) {
  const head = ['System', 'Figure', original, 'shuffled', 'lead', wording, 'shuffled', 'lead', 'Lead kept'];
  const rows = [];
  for (const system of systems) {
    const before = await againstControl(dataSet, system, original, 'shuffled');
    const after = await againstControl(dataSet, system, wording, `${wording}-shuffled`);
    for (const metric of METRICS) {
      const kept = after.asked[metric].difference.value / before.asked[metric].difference.value;
      rows.push([
        system.label,
        metric,
        ...cells(before, metric),
        ...cells(after, metric),
        Number.isFinite(kept) ? `${(100 * kept).toFixed(0)}%` : '',
      ]);
    }
  }
  printTable(`${wording}, against shuffled queries`, head, rows);
}
