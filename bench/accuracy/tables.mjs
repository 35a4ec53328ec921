import { vtg } from '../command.mjs';
import { answersOf, costOf, validationOf } from './runs.mjs';

const METRICS = ['R1@0.5', 'R1@0.7', 'mIoU'];

export function printTable(title, head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`);
  console.log(`## ${title}\n\n${lines.join('')}`);
}

const rounded = (value) =>
  value
    .toFixed(1)
    .replace(/^-(?=0\.0$)/, '')
    .replace('-', '−');
export const withInterval = ({ value, interval }) => `${rounded(value)} [${interval.map(rounded).join(', ')}]`;
const asLead = (difference) => `${difference.value >= 0.05 ? '+' : ''}${withInterval(difference)}`;

/** For each system, its figures on the pooled splits, in the order of `metrics`. Each has its difference from the first system's. */
async function compare(dataSet, systems, splits, { metrics, protocol = false }) {
  const truth = splits.map((split) => dataSet.queries[split]);
  const pred = systems.map((system) => answersOf(dataSet, system, splits));
  const { output } = await vtg(['compare'], { truth, pred, metric: metrics, protocol, json: true });
  return JSON.parse(output).systems.map(({ figures }) => Object.values(figures));
}

/** Each system's figures, and how far they are from those of the first. */
export async function printDifferences(title, dataSet, systems, splits, { metrics = METRICS, protocol } = {}) {
  const figures = await compare(dataSet, systems, splits, { metrics, protocol });
  const rows = systems.map(({ label, seeds }, at) => [
    label,
    seeds.length,
    ...figures[at].flatMap(({ value, difference }) => [rounded(value), at > 0 ? asLead(difference) : '']),
  ]);
  const head = ['', 'Seeds', ...metrics.flatMap((metric) => [metric, 'Difference'])];
  printTable(`${dataSet.name}, ${splits.join(' and ')}: ${title}`, head, rows);
}

/** The models beside their twins; and their leads over the twin that is the strongest in each metric. */
export async function printContest(dataSet, { models, twins }, splits, { metrics = METRICS, protocol } = {}) {
  const where = `${dataSet.name}, ${splits.join(' and ')}`;
  const figures = await compare(dataSet, [...twins, ...models], splits, { metrics, protocol });
  const [blind, seeing] = [figures.slice(0, twins.length), figures.slice(twins.length)];
  const rows = models.map(({ label }, at) => [
    label,
    ...seeing[at].map(withInterval),
    blind[at].map(({ value }) => rounded(value)).join(' / '),
  ]);
  printTable(where, ['Model', ...metrics, 'Video-blind'], rows);

  const columns = [];
  for (const [at, metric] of metrics.entries()) {
    const values = blind.map((row) => row[at].value);
    const strongest = twins[values.indexOf(Math.max(...values))];
    const [, ...leads] = await compare(dataSet, [strongest, ...models], splits, { metrics: [metric], protocol });
    columns.push(leads.map(([{ difference }]) => asLead(difference)));
  }
  const leads = models.map(({ label }, at) => [label, ...columns.map((column) => column[at])]);
  printTable(`${where}: the lead over the strongest twin`, ['Model', ...metrics], leads);
}

/** What F2G and HERO logged of their parts on the validation data, as the mean and the range over the seeds. */
export function printHealth(dataSet, systems) {
  const rows = systems.flatMap((system) =>
    (system.flags.model === 'f2g' ? [1, 2, 3] : [undefined]).flatMap((stage) => {
      const runs = system.seeds.map((seed) => validationOf(dataSet, system, seed, stage));
      const names = Object.keys(runs[0]).filter((name) => !/^(R1@|mIoU)/.test(name));
      return names.map((name) => {
        const values = runs.map((figures) => figures[name]);
        const mean = values.reduce((sum, value) => sum + value) / values.length;
        return [
          system.label,
          stage ?? '',
          name,
          ...[mean, Math.min(...values), Math.max(...values)].map((x) => x.toFixed(2)),
        ];
      });
    }),
  );
  printTable(`${dataSet.name}: health`, ['Model', 'Stage', 'Figure', 'Mean', 'Least', 'Most'], rows);
}

/** The time and the peak memory of each system's first run. */
export function printCosts(dataSet, systems) {
  const rows = systems.map((system) => {
    const { seconds, peakMb, resumed } = costOf(dataSet, system, system.seeds[0]);
    return [system.folder, resumed ? `${seconds}, after resuming` : seconds, peakMb];
  });
  printTable(`${dataSet.name}: costs on one thread`, ['Run', 'Seconds', 'Peak MB'], rows);
}
