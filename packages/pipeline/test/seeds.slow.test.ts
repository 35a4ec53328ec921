import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generatedCase, stopAfterSaves } from './generated-case.js';
import { readLines, vtg } from './run-vtg.js';

const SMALL = { train: 3, val: 1, test: 2 };
const resume = (out, ...flags) => vtg('train', '--resume', '--out', out, flags);
const jsonIn = (printed) => JSON.parse(printed.slice(printed.indexOf('{')));

async function seedsCase() {
  const made = await generatedCase(SMALL);
  return { ...made, weights: (run) => readFileSync(made.file(`${run}/model.safetensors`), 'base64') };
}

async function stopped(saves, ...args) {
  const stopping = stopAfterSaves(saves);
  await expect(vtg(...args).finally(() => stopping.mockRestore())).rejects.toThrow('stopped');
}

test('each seed gets the run that it would get alone, also when a resumption starts it', async () => {
  const { train, predict, file, weights } = await seedsCase();
  await vtg(train({ out: file('start') }));
  const flags = { epochs: 2, set: 'rate=0.01', init: file('start'), val: null };
  await stopped(3, train({ ...flags, seed: '4,0,7' }));
  expect(existsSync(file('run/seed-7'))).toBe(false);
  renameSync(file('start'), file('moved'));
  await expect(resume(file('run'))).rejects.toThrow('Give its place with --init.');
  expect(await resume(file('run'), '--init', file('moved'))).toMatch(
    /Mean and standard deviation of 3 seeds: R1@0.3 \S+ ± /,
  );
  for (const seed of [0, 7]) {
    await vtg(train({ ...flags, init: file('moved'), seed, out: file(`alone-${seed}`) }));
    expect(weights(`run/seed-${seed}`)).toBe(weights(`alone-${seed}`));
  }
  expect(weights('run/seed-0')).not.toBe(weights('run/seed-7'));

  await resume(file('run'), '--seed', '1', '--epochs', '3');
  for (const seed of [4, 0, 7, 1]) expect(readLines(file(`run/seed-${seed}/log.jsonl`))).toHaveLength(3);
  await expect(vtg(predict())).rejects.toThrow('has a run for each of several seeds');
});

test('seeds replace nothing unasked, and an --overwrite that was stopped goes on to replace them all', async () => {
  const { train, file, weights } = await seedsCase();
  for (const seed of ['0,0', '0,', '0.5,1']) await expect(vtg(train({ seed }))).rejects.toThrow('--seed');
  await expect(vtg(train({ seed: '0,1', set: 'freeze=[none]' }))).rejects.toThrow('freeze names');
  expect(existsSync(file('run'))).toBe(false);
  await vtg(train({ seed: '0,1' }));
  for (const seed of ['2,3', 2, null]) await expect(vtg(train({ seed }))).rejects.toThrow('each of the seeds 0,1.');
  await expect(vtg(train({ seed: '0,1', out: file('run/seed-0') }), '--overwrite')).rejects.toThrow('a single run');

  const flags = { epochs: 2, set: 'rate=0.01' };
  await stopped(1, train({ ...flags, seed: '0,1' }), '--overwrite');
  await resume(file('run'));
  await vtg(train({ ...flags, seed: 1, out: file('alone') }));
  expect(weights('run/seed-1')).toBe(weights('alone'));

  await vtg(train({ seed: '0,1', init: file('run'), set: 'rate=0', out: file('tuned') }));
  expect(weights('tuned/seed-1')).toBe(weights('alone'));
  await vtg(train({ init: file('run'), set: ['rate=0', 'seed=1'], out: file('set') }));
  expect(weights('set')).toBe(weights('alone'));

  expect(await vtg(train({ seed: 1 }), '--overwrite')).toContain(`no longer count as part of ${file('run')}: 0.`);
  await expect(vtg(train({ init: file('run'), out: file('late') }))).rejects.toThrow(
    'has no run of the seed 0. Its seeds are: 1.',
  );
});

test('a seed whose folder is deleted is trained again, like the others', async () => {
  const { train, file, weights } = await seedsCase();
  await vtg(train({ seed: '0,1', set: 'rate=0.01' }));
  const before = weights('run/seed-0');
  rmSync(file('run/seed-0'), { recursive: true });
  await resume(file('run'));
  expect(weights('run/seed-0')).toBe(before);
});

test('a run says so when it answers with other code than it was trained with', async () => {
  const { train, predict, file } = await seedsCase();
  const model = file('head.mjs');
  const code = `import { vslnet } from '@vtg/core';
    export default { ...vslnet, defaults: { dim: 8, heads: 2, convolutions: 1 } };`;
  writeFileSync(model, code);
  await vtg(train({ model }));
  expect(await vtg(predict({ model }))).not.toContain('trained with');
  expect(await vtg(predict())).toContain('but the built-in vslnet answers. Give that file with --model.');
  writeFileSync(model, `${code} // edited`);
  const systems = ['a', 'b'].flatMap((name) => ['--pred', `${name}=${file('run')}`]);
  expect(await vtg('compare', '--truth', file('test.jsonl'), systems, '--model', model)).toContain(
    `${model} is not the code that ${file('run')} was trained with`,
  );
  writeFileSync(file('run/log.jsonl'), 'damaged');
  expect(await vtg(predict({ model }))).toContain('pred_relevant_windows');
});

test('compare gives for folders what it gives for the predictions of their seeds', async () => {
  const { train, predict, file } = await seedsCase();
  const own = (heads) => `import { vslnet } from '@vtg/core';
    export default { ...vslnet, kind: 'own', create: (all) => vslnet.create({ ...all, dim: 8, heads: ${heads} }) };`;
  const models = [1, 2].map((heads) => file(`own-${heads}.mjs`));
  for (const [at, model] of models.entries()) writeFileSync(model, own(at + 1));
  await vtg(train({ seed: '0,1' }));
  await vtg(train({ model: models[1], out: file('own') }));
  for (const run of ['run/seed-0', 'run/seed-1', 'own'])
    await vtg(predict({ out: file(`${run}.jsonl`), model: run === 'own' ? models[1] : null }).with(1, file(run)));
  const compare = (a, b, ...flags) =>
    vtg('compare', '--truth', file('test.jsonl'), '--pred', `a=${a}`, '--pred', `b=${b}`, '--json', flags);
  const expected = jsonIn(await compare(`${file('run/seed-0.jsonl')},${file('run/seed-1.jsonl')}`, file('own.jsonl')));
  const folders = (...flags) => compare(file('run'), file('own'), ...flags);
  const named = models.flatMap((model) => ['--model', model]);
  expect(jsonIn(await folders(...named))).toEqual(expected);
  await expect(folders()).rejects.toThrow('Give the file that defines it with --model.');
  await expect(compare(file('run'), file('features'))).rejects.toThrow('holds no run');

  renameSync(file('features'), file('moved'));
  await expect(folders(...named)).rejects.toThrow('Give their place with --features.');
  rmSync(file('run/seed-1'), { recursive: true });
  expect(await folders(...named, '--features', file('moved'))).toContain('has no run yet for these seeds: 1.');
  rmSync(file('glove.txt'));
  await expect(folders(...named, '--features', file('moved'))).rejects.toThrow('Only vtg predict has that flag');
});
