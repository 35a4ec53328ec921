import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { createFinder } from '../src/index.js';
import { chooseWords } from '../src/subtitles/choose.js';
import { openMedia } from '../src/video/browser/media.js';
import { countingEncoder } from './counting-encoder.js';
import { makeVideo } from './make-video.js';

const folder = folderWith({
  'a.srt': '1\n00:00:00,000 --> 00:00:01,000\nA door opens.\n',
  'chapters.txt': ';FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=One\n',
});
const SUBTITLES = ['-i', join(folder, 'a.srt')];
const CHAPTERS = ['-i', join(folder, 'chapters.txt')];
const videoWith = (name, args) => readFileSync(makeVideo(join(folder, name), [['red', 1]], args));

test.each([
  ['a.mkv', SUBTITLES, 1],
  ['a.webm', SUBTITLES, 1],
  ['streamed.webm', [...SUBTITLES, '-live', '1'], 1],
  ['a.mp4', [...SUBTITLES, '-c:s', 'mov_text'], 1],
  ['a.mov', [...SUBTITLES, '-c:s', 'mov_text'], 1],
  ['both.mp4', [...SUBTITLES, ...CHAPTERS, '-c:s', 'mov_text', '-movflags', '+faststart'], 1],
  ['chapters.mp4', CHAPTERS, 0],
  ['chapters.mkv', CHAPTERS, 0],
  ['plain.ts', ['-c:v', 'libx264'], 0],
])("the browser's reader warns if %s has subtitles inside", async (name, args, count) => {
  const bytes = videoWith(name, args);
  for (const source of [bytes, new Blob([bytes])]) {
    const [media, warnings] = [await openMedia(source), []];
    await chooseWords(media.subtitles, { onWarning: (message) => warnings.push(message) });
    await media.close();
    expect(warnings).toEqual(Array(count).fill(expect.stringContaining('cannot read subtitles inside a video')));
  }
});

test("a call's own onWarning hears of its flaws, and the finder's does not", async () => {
  const heard = { finder: [], index: [], search: [] };
  const listener = (name) => ({ onWarning: (message) => heard[name].push(message) });
  const encoder = { ...countingEncoder({ size: 8 }), truncate: async (text) => text.slice(0, 4) };
  const options = { clip: encoder, text: encoder, ...listener('finder') };
  const finder = await createFinder(options);
  const cues = [{ start: 5, end: 6, text: 'late' }];
  const video = await finder.index(videoWith('short.mp4', []), { cues, ...listener('index') });
  await video.search('a long query', listener('search'));
  expect(heard).toEqual({
    finder: [],
    index: [expect.stringContaining('Cues left out')],
    search: [expect.stringContaining('cut to its first 4')],
  });
});
