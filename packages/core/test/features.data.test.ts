import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkExamples } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { parseAnnotations } from '@vtg/metrics';
import { expect, test } from 'vitest';

const data = (path) => join(process.env.VTG_DATA, path);

test('a published .npz, with times and a string beside its matrix, matches its float16 copy', async () => {
  const full = await (await openFeatures(data('formats'), { step: 1 })).read('features_3MSZA');
  const half = await (await openFeatures(data('charades/features'), { step: 1 })).read('3MSZA');
  expect([full.steps, full.dim]).toEqual([31, 512]);
  expect(Math.max(...full.values.map((value, i) => Math.abs(value - half.values[i])))).toBeLessThan(5e-4);
});

test('all of Charades-small reads, and a wrong step is noticed', async () => {
  const annotations = parseAnnotations(readFileSync(data('charades/train.jsonl'), 'utf8')).annotations;
  const text = await openText(data('charades/glove.txt'));
  const check = async (step) =>
    checkExamples(annotations, { text, features: await openFeatures(data('charades/features'), { step }) });
  expect(await check(1)).toMatchObject({
    unknownQueries: 0,
    mistimedVideos: [],
    examples: { length: 2575 },
  });
  await expect(check(2)).rejects.toThrow(/for [89]\d\d of \d+ videos/);
  expect((await text.encode(['a human sits']))[0]).toMatchObject({ dim: 300, unknown: [false, true, false] });
});
