import { createHash } from 'node:crypto';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { unescape as unescapeText } from 'html-escaper';
import { expect, test } from 'vitest';
import { drawChart } from '../src/report/experiments/chart.js';
import { generatedCase, stopAfterSaves } from './generated-case.js';
import { readLines, vtg } from './run-vtg.js';
import { version1 } from './version-1.js';

const captured = (page, pattern) => [...page.matchAll(pattern)].map((match) => match[1]);
const textOf = (markup) => unescapeText(markup.replace(/<[^>]*>/g, '')).replace(/\s+/g, ' ');
const scoreRows = (page) =>
  captured(page.split('</table>')[0], /<tr[^>]*>(.*?)<\/tr>/gs).map((row) =>
    captured(row, /<t[hd][^>]*>(.*?)<\/t[hd]>/gs).map(textOf),
  );
const caveats = (page) => captured(page, /<li class="caveat">(.*?)<\/li>/g).map(textOf);
const chart = (page, title) => page.split('<figure').find((figure) => figure.includes(`<b>${title}</b>`));

async function report(file, ...runs) {
  await vtg('report', runs.map(file), '--out', file('report.html'));
  return readFileSync(file('report.html'), 'utf8').replaceAll(file('/'), '');
}

test("the page has each seed's curves, the kept epochs' scores, and the twin that lies beside the run", async () => {
  const { train, file } = await generatedCase({ train: 6, val: 2 });
  const flags = { epochs: 3, set: ['select=mAP', 'rate=0.02'] };
  await vtg(train({ ...flags, seed: '0,1' }));
  await vtg(train({ ...flags, 'video-blind': true, epochs: 1, out: file('a-short-twin') }));
  await vtg(train({ ...flags, 'video-blind': true, out: file('twin') }));
  const best = (run) => Math.max(...readLines(file(`${run}/log.jsonl`)).map(({ validation }) => validation.mAP));
  const [a, b, blind] = ['run/seed-0', 'run/seed-1', 'twin'].map(best);

  const page = await report(file, 'run', 'glove.txt');
  const rows = scoreRows(page);
  expect(rows.map((row) => [row[0], row[5]])).toEqual([
    ['Run', 'mAP'],
    ['run vslnet, 2 seeds', `${((a + b) / 2).toFixed(1)} ± ${(Math.abs(a - b) / Math.SQRT2).toFixed(1)}`],
    ['twin video-blind vslnet', blind.toFixed(1)],
    ['Lead over its twin', expect.stringMatching(/^[+−]/)],
  ]);
  expect(Number(rows[3][5].replace('−', '-'))).toBeCloseTo((a + b) / 2 - blind, 0);
  expect(caveats(page)).toEqual([]);
  const lengths = (page, title) =>
    captured(chart(page, title), /points="([^"]*)"/g).map((line) => line.split(' ').length);
  expect(lengths(page, 'mAP')).toEqual([3, 3, 3]);
  for (const title of ['Total loss', 'Loss: highlight', 'Learning rate', 'Gradient norm'])
    expect(lengths(page, title)).toEqual([6, 6, 6]);
  expect(page).not.toMatch(/NaN|undefined|<script|https?:/);
  expect(scoreRows(await report(file, 'run/seed-1'))[2][0]).toBe('twin video-blind vslnet');

  // Without its state, a run still has its log.
  rmSync(file('twin/state.safetensors'));
  expect(lengths(await report(file, 'twin'), 'Total loss')).toEqual([3]);
  rmSync(file('twin'), { recursive: true });
  expect(caveats(await report(file, 'run'))).toEqual([expect.stringContaining('run has no twin.')]);
  expect(caveats(await report(file, 'a-short-twin', 'run'))).toEqual([
    'a-short-twin is not quite the twin of run. They differ in trainer.epochs.',
  ]);
});

test('a blind run on other queries is no twin, and a table shows which settings differ', async () => {
  const { train, file } = await generatedCase({ train: 2, val: 1, test: 1 });
  await vtg(train());
  await vtg(train({ 'video-blind': true, val: file('test.jsonl'), seed: 1, out: file('blind') }));
  const page = await report(file, 'run', 'blind');
  expect(caveats(page)).toEqual([
    expect.stringContaining('run has no twin.'),
    expect.stringContaining('not all trained and validated on the same queries'),
  ]);
  expect(scoreRows(page.split('<h2>Settings')[1])).toEqual([
    ['Setting', 'run', 'blind'],
    ['data.videoBlind', 'false', 'true'],
  ]);
});

test('a blind run is an exact twin only if it started from the same checkpoint, also after a resumption', async () => {
  const { train, file } = await generatedCase({ train: 2, val: 1 });
  await vtg(train({ out: file('start') }));
  await vtg(train({ init: file('start') }));
  await vtg('train', '--resume', '--out', file('run'));
  await vtg(train({ 'video-blind': true, out: file('fresh') }));
  expect(caveats(await report(file, 'run'))).toEqual([expect.stringContaining('run has no twin.')]);
  const page = await report(file, 'run', 'fresh');
  // A checkpoint has already decided `similarity=auto`.
  expect(caveats(page)).toEqual(['fresh is not quite the twin of run. They differ in data.similarity, --init.']);
  const digest = createHash('sha256')
    .update(readFileSync(file('start/model.safetensors')))
    .digest('hex');
  expect(scoreRows(page.split('<h2>Settings')[1])).toContainEqual(['--init', digest.slice(0, 8), 'none']);

  await vtg(train({ 'video-blind': true, init: file('start'), out: file('twin') }));
  expect(scoreRows(await report(file, 'run'))[2][0]).toBe('twin video-blind vslnet');
});

test('the page says when seeds differ, and when a run is being replaced', async () => {
  const { train, file } = await generatedCase({ train: 2, val: 1 });
  await vtg(train({ 'video-blind': true, seed: '0,1' }));
  await vtg('train', '--resume', '--out', file('run/seed-1'), '--epochs', '2');
  const stopping = stopAfterSaves(1);
  const replacing = vtg(train({ epochs: 2, out: file('run/seed-0') }), '--overwrite');
  await expect(replacing.finally(() => stopping.mockRestore())).rejects.toThrow('stopped');
  expect(caveats(await report(file, 'run'))).toEqual([
    'run/seed-0 is the earlier run: the one that --overwrite began there has not ended.',
    'The seeds of run differ in trainer.epochs.',
  ]);
});

test('runs of version 1 are drawn with their stages, and what makes them hard to compare is said', async () => {
  const { file } = version1();
  renameSync(file('vslnet-interrupted'), file('a & b'));
  const page = await report(file, 'f2g-finished', 'a & b');
  expect(captured(page, /<h2>(.*?)<\/h2>/g)).toEqual(['Validation', 'Training', 'Stage 1', 'Stage 2', 'Settings']);
  const { validation } = readLines(file('f2g-finished/log.jsonl')).at(-1);
  expect(scoreRows(page)[1].slice(-2)).toEqual([validation.mIoU.toFixed(1), '2']);
  const { stage3 } = JSON.parse(readFileSync(file('f2g-finished/settings.json'), 'utf8'));
  expect(page).toContain(`trainer.rate</th><td>${stage3.rate}</td>`);
  expect(caveats(page)).toContain('a & b has not finished training.');
  expect(page).not.toMatch(/NaN|undefined|a & b/);
});

test('it replaces no other file, and names what it cannot read', async () => {
  const { file } = version1();
  await expect(report(file, 'missing')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(report(file, 'features')).rejects.toThrow('There is no run of vtg train in');
  writeFileSync(file('report.html'), '<!doctype html><p>Mine');
  await expect(report(file, 'f2g-finished')).rejects.toThrow('is no page of vtg report');
  rmSync(file('report.html'));
  writeFileSync(file('f2g-finished/log.jsonl'), '{"epoch": 1}\n');
  await expect(report(file, 'f2g-finished')).rejects.toMatchObject({
    code: 'DAMAGED',
    message: expect.stringContaining('log.jsonl'),
  });
});

test.each([
  [[10, 50], '500,1000 1000,0', '10 20 30 40 50'],
  [[7.5, 7.5], '500,63 1000,63', '0 2 4 6 8'],
  [[0, 0], '500,1000 1000,1000', '0 0.2'],
  [[2e-4, -1e-4], '500,0 1000,1000', '-1e-4 0 1e-4 2e-4'],
  [[1000, 1], '500,0 1000,1000', '1 10 100 1,000'],
])('a chart places %j between round ticks, and keeps its names as text', (values, drawn, ticks) => {
  const name = '"><script>';
  const lines = [{ series: 0, isBlind: false, label: name, points: values.map((y, at) => [at + 1, y]) }];
  const { source } = drawChart({ title: name, unit: 'epoch', lines, prefersLogarithm: true });
  const levels = captured(source, /class="y"[^>]*>([^<]*)/g).join(' ');
  expect([captured(source, /points="([^"]*)"/g), levels]).toEqual([[drawn], ticks]);
  expect(source).not.toContain('<script');
});

test.each([
  ['a positive curve', 1, 1e6, '1 1.2 1.4 1.6 1.8 2', '1e6'],
  ['a curve around 0', -0.5, -400, '-0.6 -0.4 -0.2 0 0.2 0.4 0.6', '-400'],
])('one spike does not flatten %s, and is named', (_, lowest, spike, ticks, named) => {
  const points = Array.from({ length: 100 }, (_, at) => [at + 1, at === 40 ? spike : lowest + (at % 11) / 10]);
  const lines = [{ series: 0, isBlind: false, label: 'run', points }];
  const { source } = drawChart({ title: 'norm', unit: 'update', lines, prefersLogarithm: true });
  expect(captured(source, /class="y"[^>]*>([^<]*)/g).join(' ')).toBe(ticks);
  expect(source).toContain(`a spike to ${named} is cut off`);
});
