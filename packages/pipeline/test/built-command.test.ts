import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { generatedCase } from './generated-case.js';
import { spawnVtg } from './run-vtg.js';
import { CALIBRATION } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

// The two main uses of the built packages, from end to end. The slow suites and those with ffmpeg have the rest.

test('vtg find finds a word in subtitles', async () => {
  const folder = folderWith({
    'talk.vtt': 'WEBVTT\n\n00:00.000 --> 00:04.000\ndoor\n\n00:04.000 --> 00:20.000\nbook\n',
  });
  const flags = ['--text', TOY, '--calibration', JSON.stringify(CALIBRATION), '--cache', 'cache', '--threads', '1'];
  const { code, stdout, stderr } = await spawnVtg(
    ['find', 'talk.vtt', 'door', '--top', '1', '--json', ...flags],
    folder,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout).moments).toMatchObject([{ start: 0, end: 4 }]);
});

test('a model that vtg train wrote predicts, and is scored', async () => {
  const { train, predict, file } = await generatedCase();
  for (const command of [train(), predict({ out: file('preds.jsonl') })])
    expect(await spawnVtg(command)).toMatchObject({ code: 0 });
  const { stdout } = await spawnVtg(['score', '--truth', file('test.jsonl'), '--pred', file('preds.jsonl'), '--json']);
  expect(JSON.parse(stdout).brief['MR-full-mAP']).toBeGreaterThan(0);
});
