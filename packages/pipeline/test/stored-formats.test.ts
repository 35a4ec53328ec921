import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import index from './fixtures/index-1.safetensors';
import { TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

// This file, of a generated video, is never made again: a new format version adds its own beside it.

test('a video index of format 1 opens whole, with its frames and its words', async () => {
  const finder = await createFinder({ clip: TINY_CLIP, text: TOY, cache: folderWith(), threads: 1 });
  const video = await finder.open(index);
  expect(video).toMatchObject({
    duration: 21,
    cues: [
      { start: 0, end: 14, text: 'book' },
      { start: 14, end: 20, text: 'door' },
    ],
  });
  expect(await video.find('green', { top: 1 })).toMatchObject([{ start: 7, end: 12 }]);
  expect(await video.find('door', { top: 1 })).toMatchObject([{ start: 14, end: 20 }]);
  await finder.dispose();
});
