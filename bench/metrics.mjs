// Times reports and parseTimeSpans, in processor time. Build first; VTG_DATA names the folder of the data sets.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { evaluate, parseAnnotations, parsePredictions, parseTimeSpans } from '@vtg/metrics';
import { CROWDED } from './metrics/crowded.mjs';

const ROUNDS = 7;

if (!process.env.VTG_DATA) {
  console.error('Set VTG_DATA to the folder that holds qvhighlights/.');
  process.exit(1);
}

function milliseconds(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The median time of each piece of work. They take turns, so that a change in the machine's load reaches all. */
function medians(works) {
  const rounds = Array.from({ length: ROUNDS }, () => works.map(milliseconds));
  return works.map((_, i) => rounds.map((round) => round[i]).sort((a, b) => a - b)[ROUNDS >> 1]);
}

function printRow(label, once, tenfold, unit) {
  const cells = [`${once.toFixed(1)} ${unit}`, `${tenfold.toFixed(1)} ${unit}`, `x${(tenfold / once).toFixed(1)}`];
  console.log(label.padEnd(48) + cells.map((cell) => cell.padStart(12)).join(''));
}

/** Prints the times of some work at one size and at ten times that size. */
function scaling(label, workAt) {
  const [once, tenfold] = medians([workAt(1), workAt(10)]);
  printRow(label, once, tenfold, 'ms');
}

/** JSON Lines repeated, each copy with queries and videos of its own. */
function copiesOf(text, count) {
  const records = text.trim().split('\n').map(JSON.parse);
  const copy = (n) => records.map((row) => JSON.stringify({ ...row, qid: `${row.qid}/${n}`, vid: `${row.vid}/${n}` }));
  return Array.from({ length: count }, (_, n) => copy(n).join('\n')).join('\n');
}

const files = ['highlight_val_release.jsonl', 'predictions/moment-detr-sample.jsonl'].map((name) =>
  readFileSync(join(process.env.VTG_DATA, 'qvhighlights', name), 'utf8'),
);
const read = ([truth, predictions]) => [parseAnnotations(truth).annotations, parsePredictions(predictions)];
const textsAt = (size) => files.map((text) => copiesOf(text, size));

console.log(
  `${cpus()[0].model}, Node ${process.versions.node}; medians of ${ROUNDS}, at the size named and at 10 times it`,
);
let records;
const firstRead = milliseconds(() => {
  records = read(files);
});
const firstReport = milliseconds(() => evaluate(...records));
console.log(`First call of a process: reading ${firstRead.toFixed(0)} ms, report ${firstReport.toFixed(0)} ms`);

for (const [label, options] of [
  ['Report with intervals, 1,550 queries', {}],
  ['Report without intervals', { resamples: 0 }],
]) {
  scaling(label, (size) => {
    const input = read(textsAt(size));
    return () => evaluate(...input, options);
  });
}
scaling('Reading both files, and report with intervals', (size) => {
  const texts = textsAt(size);
  return () => evaluate(...read(texts));
});

/** The peak memory in MB of a process that scores one crowded case. */
function peakMegabytes(name, size) {
  const script = fileURLToPath(new URL('metrics/peak-memory.mjs', import.meta.url));
  return Number(execFileSync(process.execPath, [script, name, String(size)], { encoding: 'utf8' }));
}

for (const [name, { label, inputAt }] of Object.entries(CROWDED)) {
  scaling(label, (size) => {
    const input = inputAt(size);
    return () => evaluate(...input);
  });
  const [once, tenfold] = [1, 10].map((size) => peakMegabytes(name, size));
  printRow('  peak memory of the process', once, tenfold, 'MB');
}

const answers = {
  prose: 'It happens from 3.2 to 9 seconds. ',
  'JSON objects': '{"start": "1:02", "end": 70.5}, ',
  digits: '1',
  'clock parts': '1:',
  'decimal commas': '1,5 - ',
  brackets: '[',
  'labels with no time': 'start ',
  'open tags': '<think',
};
for (const [kind, piece] of Object.entries(answers)) {
  scaling(`parseTimeSpans, 200 kB of ${kind}`, (size) => {
    const text = `0 ${piece.repeat((size * 200_000) / piece.length)} 1`;
    return () => parseTimeSpans(text);
  });
}
