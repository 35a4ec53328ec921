import * as tf from '@tensorflow/tfjs';
import { openTranscriber } from '@vtg/models';
import { expect, test } from 'vitest';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import reference from './fixtures/whisper.safetensors';
import { sourceOf } from './memory-files.js';
import { expectSegments, spoken, transcript } from './tiny-whisper.js';
import { expectWhisperParity } from './whisper-parity.js';

const FILES = import.meta.glob('./fixtures/whisper/*.{json,safetensors}', { eager: true, import: 'default' });
const TINY_WHISPER = sourceOf(arraysUnder(FILES, './fixtures/whisper/'));

test('a tiny Whisper gives what Transformers gives, with a cache and without', async () => {
  const sweep = new Float32Array(50021).map((_, at) => 0.3 * Math.sin(at ** 2 * 2e-5) + 0.01 * (((at * 7) % 31) - 15));
  await expectWhisperParity(TINY_WHISPER, sweep, reference, 2e-4);
});

test("it transcribes at the backend's own type, and leaves no tensor", async () => {
  const before = tf.memory().numTensors;
  const said = [
    { start: 0.3, end: 1, text: 'Le café est prêt.' },
    { start: 1.6, end: 2.4, text: 'La porte est ouverte.' },
  ];
  const transcriber = await openTranscriber(TINY_WHISPER);
  const { segments, language } = await transcript(transcriber, [spoken(said)]);
  await transcriber.unload();
  expectSegments(segments, said);
  expect([language, tf.memory().numTensors]).toEqual(['fr', before]);
});
