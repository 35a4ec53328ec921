import { join } from 'node:path';
import { encodeSafetensors, openGlove } from '@vtg/core';
import { openText } from '@vtg/core/node';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { tokenize } from '../src/data/tokens.js';

const open = (text) => openText(join(folderWith({ 'glove.txt': text }), 'glove.txt'));
const vectorsOf = async (encoder, text) => [...(await encoder.encode([text]))[0].values];

test.each([
  ["A man doesn't sit.", "a man does n't sit ."],
  ['She’s in a T-shirt, 1.5 m away...', "she 's in a t-shirt , 1.5 m away ..."],
  ['Cafe\u0301 "№1"\t(打开)', 'café " № 1 " ( 打开 )'],
  [' \u200b ', ''],
])('tokenize(%j)', (text, tokens) => expect(tokenize(text).join(' ')).toBe(tokens));

describe('GloVe', () => {
  const clean = 'the 1 2\ncafé 3 4\nsits 5e-1 -6\n';

  test.each([
    ['as published', clean],
    ['with CRLF', clean.replaceAll('\n', '\r\n')],
    ['with tabs', clean.replaceAll(' ', '\t')],
    ['with a byte order mark', `\ufeff${clean}`],
    ['with blank lines and trailing spaces', `\n${clean.replaceAll('\n', ' \n\n')}`],
    ['with no last line end', clean.trim()],
    ["with word2vec's title row", `3 2\n${clean}`],
    ['with a title in words', `the vectors\n${clean}`],
    ['with indented lines', clean.replace(/^(?=.)/gm, ' \t')],
    ['in capitals', clean.toUpperCase()],
  ])('a file %s', async (_, text) => {
    expect(await vectorsOf(await open(text), 'The café sits')).toEqual([1, 2, 3, 4, 0.5, -6]);
  });

  test('tokens with spaces and other spellings do not hide a word', async () => {
    const glove = await open(
      '. . . 9 9\nat name@domain.com 9 9\nroute 66 9 9\nAt 8 8\n. 1 1\nat 2 2\nat 7 7\nParis 3 3\n',
    );
    expect(await vectorsOf(glove, '. at route paris')).toEqual([1, 1, 2, 2, 0, 0, 3, 3]);
    expect((await glove.encode(['at route']))[0].unknown).toEqual([false, true]);
  });

  test('a large file is read in pieces, and every word is found', async () => {
    const padding = ' 0.000000'.repeat(40);
    const bytes = Buffer.from(Array.from({ length: 30_000 }, (_, i) => `w${i} ${i}${padding}\n`).join(''));
    let largest = 0;
    const read = async (_, { start, end }) => {
      largest = Math.max(largest, end - start);
      return bytes.subarray(start, end);
    };
    const glove = await openGlove({ locate: String, size: async () => bytes.length, read }, 'big');
    const numbers = [...Array(30_000).keys()];
    const encoded = await glove.encode(numbers.map((i) => `w${i}`));
    expect(encoded.map(({ values }) => values[0])).toEqual(numbers);
    expect(largest).toBeLessThan(bytes.length / 2);
  });

  test.each([
    ['', 'glove.txt: this is not GloVe text'],
    ['the,1,2\nsits,3,4\n', 'separated by spaces or tabs'],
    ['the 1 2\na 1 2\nsits 3', 'glove.txt: line 3 is cut off: it has 1 of 2 numbers'],
    ['a 1 2\nthe nan 2\nsits 3 4\n', 'glove.txt: line 2 has "nan" where a finite number belongs'],
    ['a 1 2\nthe 0.5 1 2\nsits 3 4\n', 'line 2 has 3 numbers, not 2'],
    ['a 1 2\rthe 1 2\r', 'its lines end in CR alone'],
    ['a 1 2\nthe 2\nsits 3 4\n', 'line 2 is cut off'],
  ])('%j is refused', (text, message) =>
    expect(open(text).then((glove) => glove.encode(['the']))).rejects.toThrow(message),
  );
});

test('token features are found by query ID', async () => {
  const tokens = (shape) =>
    encodeSafetensors({ tokens: { shape, values: new Float32Array(shape[0] * shape[1]).fill(shape[0]) } });
  const encoder = await openText(
    folderWith({
      'a.safetensors': tokens([1, 2]),
      'qid7.safetensors': tokens([2, 2]),
      'wide.safetensors': tokens([1, 3]),
    }),
  );
  expect(encoder).toMatchObject({ id: 'token-features', dim: 2 });
  expect((await encoder.encode(['x', 'y'], [7, 'a'])).map(({ steps }) => steps)).toEqual([2, 1]);
  await expect(encoder.encode(['x'], [8])).rejects.toThrow('has no features for query 8');
  await expect(encoder.encode(['x'], ['wide'])).rejects.toThrow('the width is 3');
  await expect(encoder.encode(['x'])).rejects.toThrow('cannot encode a new sentence');
});
