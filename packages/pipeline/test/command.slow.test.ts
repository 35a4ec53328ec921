import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generatedCase } from './generated-case.js';
import { BIN, readLines, spawnVtg, vtg } from './run-vtg.js';

// These run the built command, so they need `pnpm build:code` first.

test("a user's model, in a folder with no packages, trains, predicts and is scored", async () => {
  const { train, predict, file } = await generatedCase({ train: 150, val: 5, test: 20 });
  copyFileSync(join(import.meta.dirname, '../../../examples/my-model.mjs'), file('my-model.mjs'));
  const model = './my-model.mjs';
  expect(await spawnVtg(train({ model, epochs: 6, set: ['dim=32', 'rate=0.02'] }), file('.'))).toMatchObject({
    code: 0,
  });
  expect(await spawnVtg(predict())).toEqual({
    code: 1,
    stdout: '',
    stderr: `vtg: ${file('run/model.safetensors')} holds a model of the kind "gated-convolution". Give the file that defines it with --model.\n`,
  });
  expect(await spawnVtg(predict({ model, out: 'preds.jsonl' }), file('.'))).toMatchObject({ code: 0 });
  const { stdout } = await spawnVtg(['score', '--truth', 'test.jsonl', '--pred', 'preds.jsonl', '--json'], file('.'));
  expect(JSON.parse(stdout).brief['MR-full-R1@0.5']).toBeGreaterThan(70);
});

test('predictions go to an --out that is a pipe', async () => {
  const { train, predict, file } = await generatedCase();
  await vtg(train());
  await vtg(predict({ out: file('preds.jsonl') }));
  const command = [process.execPath, BIN, ...predict({ out: '/dev/stdout' })];
  const { stdout } = spawnSync('sh', ['-c', '"$@" | cat', 'sh', ...command], { encoding: 'utf8' });
  expect(stdout).toBe(readFileSync(file('preds.jsonl'), 'utf8'));
});

test('a run that is killed, then interrupted, and resumed on another number of threads, ends on the weights of an unbroken one', async () => {
  const { train, file } = await generatedCase({ train: 60, val: 2 });
  const flags = { epochs: 12, set: 'saveEvery=0.05' };
  await spawnVtg(train({ ...flags, out: file('unbroken') }));

  const stopped = (args, signal, delay) => {
    const running = spawnVtg(args, file('features'));
    running.child.stderr.on('data', function stopOnce(text) {
      if (!text.includes('Epoch')) return;
      running.child.stderr.off('data', stopOnce);
      setTimeout(() => running.child.kill(signal), delay);
    });
    return running;
  };
  expect((await stopped(train(flags), 'SIGKILL', 60)).code).toBe('SIGKILL');
  const resume = ['train', '--resume', '--out', '../run'];
  expect(await stopped([...resume, '--set', 'saveEvery=300'], 'SIGINT', 0)).toMatchObject({
    code: 'SIGINT',
    stderr: expect.stringContaining('The run is saved in ../run.'),
  });
  expect(readLines(file('run/log.jsonl')).length).toBeLessThan(12);
  expect((await spawnVtg([...resume, '--threads', '2'], file('features'))).stderr).toContain('Going on from update');

  const [resumed, unbroken] = ['run', 'unbroken'].map((run) => ({
    model: readFileSync(file(`${run}/model.safetensors`), 'base64'),
    log: readLines(file(`${run}/log.jsonl`)).map(({ seconds: _, ...record }) => record),
  }));
  expect(resumed).toEqual(unbroken);
});
