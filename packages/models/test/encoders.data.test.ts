import { useFastBackend } from '@vtg/kernels';
import { openEncoder } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { beforeAll, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { expectBertParity, expectSiglipParity } from './encoder-parity.js';
import e5 from './fixtures/real-e5.safetensors';
import miniLm from './fixtures/real-minilm.safetensors';
import multilingual from './fixtures/real-multilingual.safetensors';
import siglip from './fixtures/real-siglip.safetensors';

beforeAll(() => useFastBackend());

test.each([
  ['sentence-transformers/all-MiniLM-L6-v2', expectBertParity, miniLm, [true, true]],
  ['sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2', expectBertParity, multilingual, [true, false]],
  ['intfloat/e5-small-v2', expectBertParity, e5, [false, true]],
  ['google/siglip-base-patch16-224', expectSiglipParity, siglip, [true, true]],
])(
  '%s is within 1e-3 of Transformers, and is known for what it is',
  { timeout: 900_000 },
  async (name, expectParity, reference, known) => {
    const files = await openModelFiles(name);
    await expectParity(files, reference, 1e-3);
    const { calibration, englishOnly = false } = await openEncoder(files);
    expect([calibration !== undefined, englishOnly]).toEqual(known);
  },
);

test.each(['sentence-transformers/all-MiniLM-L6-v2', 'google/siglip-base-patch16-224'])(
  "%s gives nearly f32's sentences at the default type",
  { timeout: 900_000 },
  async (name) => {
    const files = await openModelFiles(name, { cache: folderWith() });
    async function sentences(dtype) {
      const encoder = await openEncoder(files, { dtype });
      const encoded = await encoder.encode(['A door opens.', 'Wie backt man Brot? 面包 café']);
      await encoder.unload();
      return encoded.map(({ sentence }) => sentence);
    }
    const [exact, rounded] = [await sentences('f32'), await sentences(undefined)];
    for (const [at, sentence] of exact.entries())
      expect(sentence.reduce((sum, value, i) => sum + value * rounded[at][i], 0)).toBeGreaterThan(0.995);
  },
);
