import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { generatedCase } from './generated-case.js';
import { readLines, vtg } from './run-vtg.js';

const resume = (out, ...flags) => vtg('train', '--resume', '--out', out, flags);
const SMALL = { train: 3, val: 1 };

const MODEL = `import { vslnet } from '@vtg/core';
export default { ...vslnet, kind: 'own', defaults: { dim: 8, heads: 2, convolutions: 1 } };`;

test('a run goes on with no other flag, after it has moved with its data', async () => {
  const { train, file } = await generatedCase(SMALL);
  rmSync(file('features/features.json'));
  await vtg(train({ step: 1, annotators: 'all', train: relative('.', file('train.jsonl')) }));
  const moved = join(folderWith(), 'moved');
  cpSync(file('.'), moved, { recursive: true });
  rmSync(file('features'), { recursive: true });
  expect(await resume(join(moved, 'run'), '--epochs', '2')).toContain('on 9 queries, validating on 3');
  expect(readLines(join(moved, 'run/log.jsonl'))).toHaveLength(2);
  expect(JSON.parse(readFileSync(join(moved, 'run/run-flags.json'), 'utf8'))).toMatchObject({
    flags: { model: 'vslnet', step: [1], annotators: 'all', threads: 1 },
    paths: { train: ['../train.jsonl'], features: ['../features'] },
  });
});

test('a file that has moved is asked for by its flag, once', async () => {
  const { train, file } = await generatedCase(SMALL);
  await vtg(train());
  renameSync(file('val.jsonl'), file('held.jsonl'));
  await expect(resume(file('run'))).rejects.toMatchObject({
    code: 'NOT_FOUND',
    message: expect.stringContaining('Give its place with --val.'),
  });
  await resume(file('run'), '--val', file('held.jsonl'));
  expect(await resume(file('run'))).toContain('validating on 3');
  await expect(resume(file('none'))).rejects.toThrow('holds no run to go on with, so --model <name|file> is needed');
  await expect(vtg(train({ features: null, out: file('none') }))).rejects.toThrow(/^--features <path> is needed\.$/);
});

test('a path that would give a home folder away is kept only in the cache', async () => {
  const { train, file } = await generatedCase(SMALL);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, file('.'));
  const out = join(folderWith(), 'run');
  await vtg(train({ out })).finally(() => {
    const cache = process.env.VTG_CACHE;
    vi.unstubAllEnvs();
    vi.stubEnv('VTG_CACHE', cache);
  });
  expect(readFileSync(join(out, 'run-flags.json'), 'utf8')).not.toMatch(/jsonl|glove/);
  expect(await resume(out, '--epochs', '2')).toContain('Epoch 2/2');
});

test("a model's file is run again only for the user who gave it, whatever the run's folder says", async () => {
  const { train, file } = await generatedCase(SMALL);
  writeFileSync(file('model.mjs'), MODEL);
  await vtg(train({ model: file('model.mjs') }));
  expect(await resume(file('run'), '--epochs', '2')).toContain('Epoch 2/2');

  // Someone else gets the folder, with a file that it points to, and a cache that vouches for that file.
  const marker = file('ran');
  writeFileSync(
    file('other.mjs'),
    `import { writeFileSync } from 'node:fs'; writeFileSync(${JSON.stringify(marker)}, '');`,
  );
  cpSync(process.env.VTG_CACHE, file('cache'), { recursive: true });
  const [entry] = readdirSync(file('cache/runs'));
  writeFileSync(file(`cache/runs/${entry}`), JSON.stringify({ version: 1, paths: { model: [file('other.mjs')] } }));
  vi.stubEnv('VTG_CACHE', folderWith());
  const saved = JSON.parse(readFileSync(file('run/run-flags.json'), 'utf8'));
  for (const [change, message] of [
    [{ flags: { model: file('other.mjs') }, hasModelFile: false }, 'it must be a built-in model'],
    [{ paths: { ...saved.paths, model: ['../other.mjs'] } }, 'not a valid file'],
    [{ id: relative(join(process.env.VTG_CACHE, 'runs'), file(`cache/runs/${saved.id}`)) }, 'not a valid file'],
    [{}, 'A run never brings code, so give that file with --model.'],
  ]) {
    writeFileSync(file('run/run-flags.json'), JSON.stringify({ ...saved, ...change }));
    await expect(resume(file('run'))).rejects.toThrow(message);
  }
  expect(existsSync(marker)).toBe(false);
  expect(await resume(file('run'), '--model', file('model.mjs'))).toContain('Kept epoch');
});

test('a run does not go on with other saliency ratings', async () => {
  const { train, file, edit } = await generatedCase(SMALL);
  const rate = (ratings) => edit('train.jsonl', { 1: { relevant_clip_ids: [1], saliency_scores: [ratings] } });
  rate([1, 2, 3]);
  await vtg(train());
  rate([4, 4, 4]);
  await expect(resume(file('run'))).rejects.toThrow('began with other saliency ratings');
});

test('a run that stopped early stays stopped, until it gets more patience', async () => {
  const { train, file } = await generatedCase(SMALL);
  const stop = 'Stopped early, after epoch 3: mIoU has not risen for 2 epochs.';
  expect(await vtg(train({ epochs: 9, set: ['rate=0', 'patience=2'] }))).toContain(stop);
  expect(await resume(file('run'))).toContain(stop);
  await resume(file('run'), '--set', 'patience=4');
  expect(readLines(file('run/log.jsonl'))).toHaveLength(5);
  await expect(vtg(train({ model: 'f2g', set: 'patience=2', out: file('f2g') }))).rejects.toThrow('select is "last"');
});
