import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { listMedia } from '../src/video/node/files.js';

const filled = (names, others = {}) =>
  folderWith({ ...Object.fromEntries(names.map((name) => [name, 'x'])), ...others });

test('a folder gives its videos, and the subtitles that belong to none', async () => {
  const listed = ['B.MOV', 'a.mp4', 'a.part2.srt', 'alone.VTT', 'sub.mkv/a.srt', 'sub.mkv/deep/c.webm'];
  const left = ['A.srt', 'a.fr.vtt', 'b.mov.srt', 'alone.json', 'code.ts', '._a.mp4', '.trash/d.mp4', 'notes.txt'];
  const folder = filled([...listed, ...left], {
    'tv.ts': 'G@\0',
    'words.json': '{"segments":[{"start":0,"end":1,"text":"a"}]}',
  });
  expect(await listMedia(folder)).toEqual([...listed, 'tv.ts', 'words.json'].map((name) => join(folder, name)));
});

test('links are followed, and each folder is read once', async () => {
  const folder = filled(['real/a.mp4']);
  symlinkSync(folder, join(folder, 'real/loop'));
  symlinkSync(join(folder, 'real'), join(folder, 'alias'));
  symlinkSync(filled(['b.mp4']), join(folder, 'outside'));
  symlinkSync(join(folder, 'self'), join(folder, 'self'));
  symlinkSync(join(folder, 'gone'), join(folder, 'broken.mp4'));
  expect(await listMedia(folder)).toEqual(
    ['broken.mp4', 'outside/b.mp4', 'real/a.mp4'].map((name) => join(folder, name)),
  );
});

test('what is no folder is refused', async () => {
  const folder = filled(['a.mp4']);
  await expect(listMedia(join(folder, 'gone'))).rejects.toThrow('gone: no such folder');
  await expect(listMedia(join(folder, 'a.mp4'))).rejects.toThrow('a.mp4: this is not a folder');
});
