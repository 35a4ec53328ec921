import { openModelFiles } from '@vtg/models/node';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { readJson } from '../../models/src/hub/read.js';
import { readTokenizer } from '../../models/src/text/tokenizer.js';
import { longestBeginning } from '../../models/src/text/truncate.js';
import { openPretrained } from '../src/encoders/node/open.js';
import { clipJson, clipWith, TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

async function load(model) {
  const encoder = await openPretrained(model, { cache: folderWith(), threads: 1 });
  const files = await openModelFiles(model);
  const tokenize = await readTokenizer(files, await readJson(files, 'tokenizer.json'));
  return { fit: (text) => encoder.truncate(text, 'query'), tokenize };
}

test('a text is kept, or cut to its longest beginning that the model takes', async () => {
  const config = JSON.stringify({ ...clipJson('tokenizer_config.json'), model_max_length: 12 });
  const network = await load(clipWith({ 'tokenizer_config.json': config }));
  const fits = (text) => network.tokenize(text).length <= 12;
  const pieces = fc.constantFrom('something ', 'purple', 'a ', 'door', ' ', '\n', 'é', '😀', '42', '!', 'zq');
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 20, size: 'max' }), async (parts) => {
      const letters = [...parts.join('')];
      const beginnings = ['', ...letters.map((_, at) => letters.slice(0, at + 1).join(''))];
      expect(await network.fit(parts.join(''))).toBe(beginnings.findLast(fits));
    }),
  );
});

test('a megabyte is cut, as words or as one word', async () => {
  const [clip, toy] = [await load(TINY_CLIP), await load(TOY)];
  const [words, word] = ['door '.repeat(200_000), 'z'.repeat(1_000_000)];
  expect(await clip.fit(words)).toBe('door '.repeat(75));
  expect(await clip.fit(word)).toBe('z'.repeat(75));
  expect(await toy.fit(words)).toBe('door '.repeat(14));
  expect(await clip.fit(`${'purple'.repeat(1000)} door`)).toSatisfy((start) => clip.tokenize(start).length === 77);
  // To WordPiece it is one unknown token.
  expect(await toy.fit(word)).toBe(word);
});

test('the work does not grow with what is cut off', () => {
  const work = (text) => {
    let read = 0;
    const fits = ({ length }) => {
      read += length;
      return length <= 300;
    };
    expect(longestBeginning(text, fits, 512)).toHaveLength(300);
    return read;
  };
  for (const piece of ['door ', 'z']) expect(work(piece.repeat(1_000_000))).toBe(work(piece.repeat(5000)));
});

test('a huge gap that takes no tokens is read once', () => {
  const gap = ' '.repeat(100_000);
  let reads = 0;
  const fits = (start) => {
    if (start.length > gap.length / 2) reads++;
    return start.trim().length <= 9;
  };
  expect(longestBeginning(`${gap}door door door`, fits, 64)).toBe(`${gap}door door `);
  expect(reads).toBe(1);
});

test('a word that fits only when it is shortened is still cut', () => {
  expect(longestBeginning('z'.repeat(5000), ({ length }) => length <= 300, 64)).toHaveLength(300);
});
