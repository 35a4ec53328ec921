import { openFeatures } from '@vtg/core/node';
import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { vtg } from './run-vtg.js';
import { CALIBRATION } from './tiny-clip.js';
import { releasedAnswer, version1 } from './version-1.js';

test.each(['f2g-frames', 'vslnet-words'])(
  'the checkpoint %s of version 1 indexes a video with the encoders that it names',
  async (name) => {
    const { file } = version1();
    const finder = await createFinder({
      model: file(`${name}.safetensors`),
      calibration: CALIBRATION,
      cache: file('cache'),
      threads: 1,
    });
    const video = await finder.index(file('videos/a.mp4'));
    for (const [query, moments] of Object.entries(releasedAnswer(`${name}-index.json`)))
      expect(await video.find(query, { top: 1, minScore: 0 })).toMatchObject(moments);
    video.dispose();
    await finder.dispose();
  },
);

test.each([
  ['frame-features', '--clip', 'tiny-clip'],
  ['word-features', '--text', 'text-model'],
])('`vtg extract` goes on in %s of version 1', async (out, flag, model) => {
  const { file } = version1();
  const read = async () => (await openFeatures(file(out))).read('a');
  const before = await read();
  await vtg(
    'extract',
    file('videos'),
    flag,
    file(model),
    '--out',
    file(out),
    '--cache',
    file('cache'),
    '--threads',
    '1',
  );
  expect([...(await read()).values]).toEqual([...before.values].map((value) => expect.closeTo(value, 3)));
});
