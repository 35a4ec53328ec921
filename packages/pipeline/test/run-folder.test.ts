import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runFolder } from '../src/node/run-folder.js';
import { generatedCase, stopAfterSaves } from './generated-case.js';
import { readLines, vtg } from './run-vtg.js';
import { canMount, injectShortWrites, smallDisk } from './small-disk.js';
import { version1 } from './version-1.js';

const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { withFileTypes: true }).map((entry) => [
      entry.name,
      entry.isFile()
        ? createHash('sha256')
            .update(readFileSync(join(folder, entry.name)))
            .digest('hex')
        : 'a folder',
    ]),
  );

async function stopped(saves, ...args) {
  const stopping = stopAfterSaves(saves);
  await expect(vtg(...args).finally(() => stopping.mockRestore())).rejects.toThrow('stopped');
}

test('a write that is cut short fails --overwrite, and the old run stays as it was', async () => {
  const { train, file } = await generatedCase();
  await vtg(train());
  const before = contents(file('run'));
  injectShortWrites({ room: 8192 });
  await expect(vtg(train({ seed: 1 }), '--overwrite')).rejects.toMatchObject({ code: 'WRITE_FAILED' });
  expect(contents(file('run'))).toEqual(before);
});

test.runIf(canMount)('with 8 KB free, --resume fails by name and the checkpoint still answers', async () => {
  const { train, predict } = await generatedCase();
  const disk = smallDisk('512k');
  const out = join(disk.path, 'run');
  await vtg(train({ out }));
  const answers = await vtg(predict().with(1, out));
  disk.leaveFree(8192);
  await expect(vtg(train({ out, epochs: 2 }), '--resume')).rejects.toThrow(
    `${out}/state.safetensors cannot be written: no space left on device.`,
  );
  expect(await vtg(predict().with(1, out))).toBe(answers);
  disk.makeReadOnly();
  for (const command of [
    train({ out: `${out}-2` }),
    [train({ out }), '--resume'],
    predict({ out: `${out}/a/b` }).with(1, out),
  ])
    await expect(vtg(command.flat())).rejects.toThrow('cannot be written: read-only file system.');
});

test('an interrupted --overwrite leaves the old run in use, and --resume ends it', async () => {
  const { train, predict, file } = await generatedCase();
  await vtg(train({ epochs: 2, seed: 1, out: file('whole') }));
  await vtg(train());
  const before = contents(file('run'));
  await stopped(1, train({ epochs: 2, seed: 1 }), '--overwrite');
  expect(contents(file('run'))).toEqual({ ...before, '.vtg-next': 'a folder' });
  expect(await vtg(predict())).toContain("is the earlier run's");
  await vtg(train({ epochs: 2, seed: 1 }), '--resume');
  const anyTime = Object.fromEntries(
    ['log.jsonl', 'run-flags.json', 'state.safetensors', 'events.out.tfevents.vtg'].map((name) => [
      name,
      expect.any(String),
    ]),
  );
  expect(contents(file('run'))).toEqual({ ...contents(file('whole')), ...anyTime });
});

test('a replacement that was killed while it moved in is moved in by the next run', async () => {
  const { train, file } = await generatedCase();
  await vtg(train({ out: file('old') }));
  await vtg(train({ out: file('new'), seed: 1 }));
  for (const moved of [[], ['model.safetensors'], ['model.safetensors', 'log.jsonl']]) {
    rmSync(file('run'), { recursive: true, force: true });
    if (moved.length === 0) cpSync(file('old'), file('run'), { recursive: true });
    cpSync(file('new'), file('run/.vtg-ready'), { recursive: true });
    for (const name of moved) renameSync(file(`run/.vtg-ready/${name}`), file(`run/${name}`));
    (await runFolder(file('run'), { resume: true }).open())[Symbol.dispose]();
    expect(contents(file('run'))).toEqual(contents(file('new')));
  }
});

test('a folder takes one run at a time', async () => {
  const { train, file } = await generatedCase();
  using _held = await runFolder(file('run')).open();
  for (const flags of [[], ['--resume'], ['--overwrite']])
    await expect(vtg(train(), flags)).rejects.toMatchObject({ code: 'BUSY' });
  expect(existsSync(file('run/run.json'))).toBe(false);
});

test('--resume notices a change in any one video or word vector, and in the settings or the checkpoint', async () => {
  const { train, file, writeArray } = await generatedCase();
  await vtg(train());
  await vtg(train({ seed: 1, out: file('other') }));
  const replace = (from, to) => (name) => writeFileSync(file(name), readFileSync(file(name), 'utf8').replace(from, to));
  for (const [name, change, message] of [
    [
      'features/val-1.safetensors',
      (name) => writeArray(name, [readLines(file('val.jsonl'))[3].duration, 32]),
      'other features',
    ],
    ['glove.txt', replace(/^box \S+/m, 'box 9'), /other (word|glove) vectors/],
    ['run/settings.json', replace('"rate": 0.001', '"rate": 0.5'), 'trainer.rate was 0.001, and is now 0.5'],
    [
      'run/model.safetensors',
      (name) => cpSync(file('other/model.safetensors'), file(name)),
      'is not the checkpoint that this run wrote',
    ],
    ['run/run.json', replace(/.*/s, '{"version":1}'), /run.json: this is not a valid record of a run: card/],
    ['run/run.json', replace('"version":2', '"version":3'), /run.json: .*Upgrade vtg/],
  ]) {
    const original = readFileSync(file(name));
    change(name);
    await expect(vtg(train({ epochs: 2 }), '--resume')).rejects.toThrow(message);
    writeFileSync(file(name), original);
  }
  await vtg(train({ epochs: 2 }), '--resume');
});

test("--resume refuses an edit to the model's file, or to one that it imports", async () => {
  const { train, file } = await generatedCase();
  mkdirSync(file('code'));
  const head = `import { vslnet } from '@vtg/core'; import { options } from './options.mjs';`;
  writeFileSync(file('code/model.mjs'), `${head} export default { ...vslnet, defaults: options };`);
  writeFileSync(file('code/options.mjs'), 'export const options = { dim: 8, heads: 2, convolutions: 1 };');
  const flags = { model: file('code/model.mjs') };
  await vtg(train(flags));
  for (const path of ['code/model.mjs', 'code/options.mjs'].map(file)) {
    const original = readFileSync(path, 'utf8');
    writeFileSync(path, `${original} globalThis.edited = true;`);
    await expect(vtg(train(flags), '--resume')).rejects.toThrow("began with other code in the model's file");
    writeFileSync(path, original);
  }
  await vtg(train(flags), '--resume');
});

// The run was written by 8559de6 from these same files, with no --val, and is never made again.
test('a run of version 1 goes on with the clips that it held out, and still notices other features', async () => {
  const { file } = version1();
  const clip = (number) => `s${number % 2}_${number}.0_99.0`;
  for (let number = 0; number < 4; number++)
    renameSync(file(`features/v${number}.safetensors`), file(`features/${clip(number)}.safetensors`));
  const annotations = readFileSync(file('train.jsonl'), 'utf8');
  writeFileSync(
    file('train.jsonl'),
    annotations.replace(/"v(\d)"/g, (_, number) => `"${clip(number)}"`),
  );
  cpSync(join(import.meta.dirname, 'fixtures/version-1-clips'), file('run'), { recursive: true });
  const train = (out, ...flags) => {
    const paths = { train: 'train.jsonl', features: 'features', text: 'glove.txt', cache: 'cache', out };
    const named = Object.entries(paths).flatMap(([flag, name]) => [`--${flag}`, file(name)]);
    return vtg('train', '--model', 'vslnet', '--threads', '1', named, flags);
  };

  cpSync(file('features'), file('original'), { recursive: true });
  for (const number of [0, 1]) cpSync(file('features/v5.safetensors'), file(`features/${clip(number)}.safetensors`));
  await expect(train('run', '--resume')).rejects.toThrow('began with other queries, spans, features');
  cpSync(file('original'), file('features'), { recursive: true });

  for (const epochs of ['2', '3'])
    expect(await train('run', '--resume', '--epochs', epochs)).toContain('on 6 queries, validating on 2');
  for (const name of ['run.json', 'model.safetensors'])
    expect(readFileSync(file(`run/${name}`), 'latin1')).not.toMatch(/\/data\/|zorblat/);
  expect(await train('new', '--config', file('run/settings.json'))).toContain('on 4 queries, validating on 4');
});
