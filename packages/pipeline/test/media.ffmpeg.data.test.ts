import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listMedia } from '../src/video/node/files.js';
import { openMedia } from '../src/video/node/media.js';

const videos = await listMedia(join(process.env.VTG_DATA, 'videos'));

test('there are videos to read', () => expect(videos.length).toBeGreaterThan(0));

test.each(videos)('%s gives a frame for each step, as a seek to that time does', async (path) => {
  const media = await openMedia(path);
  const frames = [];
  for await (const frame of media.frames({ step: 2, size: 32 })) frames.push(frame);
  await media.close();
  expect(frames).toHaveLength(Math.ceil(media.duration / 2));
  const filters = 'crop=min(iw\\,ih):min(iw\\,ih),scale=32:32';
  const output = ['-vf', filters, '-frames:v', '1', '-pix_fmt', 'rgb24', '-f', 'rawvideo', '-'];
  const sought = execFileSync('ffmpeg', ['-v', 'error', '-ss', '3', '-i', path, ...output]);
  const difference = frames[1].reduce((sum, value, at) => sum + Math.abs(value - sought[at]), 0) / sought.length;
  expect(difference).toBeLessThan(12);
});
