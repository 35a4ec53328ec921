import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors } from '@vtg/core';
import { BertModel, openEncoder, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { expect } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { pixelValues } from '../src/image/preprocessing.js';

// The inputs of make-encoders.py. Its files hold a corner of each layer's output, and the whole of the results.

const F32 = { dtype: 'f32' };
const TEXTS = ['A door opens.', 'the red book is on the table by the door', 'Zebras!', 'Wie backt man Brot? 面包 café'];
const framesOf = (size) =>
  [7, 31].map((stride) => Uint8Array.from({ length: size * size * 3 }, (_, at) => (at * stride) % 251));

const rowsOf = ({ shape, values }) =>
  Array.from({ length: shape[0] }, (_, row) => [...values.subarray(row * shape[1], (row + 1) * shape[1])]);
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));
const flat = (vectors) => vectors.flatMap((vector) => [...vector]);

async function corners(states, { shape: [, ...corner] }, mask = 1) {
  const stacked = tf.tidy(() => tf.mul(tf.stack(states.map((state) => tf.slice(state, 0, corner))), mask));
  return stacked.data().finally(() => stacked.dispose());
}

/** Holds every layer of a BERT to Transformers, and its sentences to sentence-transformers. */
export async function expectBertParity(files, reference, tolerance) {
  const { ids, mask, states, queries, passages } = decodeSafetensors(reference).arrays;
  const real = rowsOf(mask);
  const inputIds = rowsOf(ids).map((row, at) => row.filter((_, token) => real[at][token]));
  {
    using bert = await BertModel.load(files, F32);
    expect(bert.trainableParameters()).toEqual({});
    const outputs = bert.forward({ inputIds, outputHiddenStates: true });
    const flags = real.map((row) => row.map((flag) => [flag]));
    const expected = states.values.map((value, at) => value * mask.values[Math.floor(at / 10) % mask.values.length]);
    expectClose(await corners(outputs.hiddenStates, states, flags), expected, tolerance, 'states');
    tf.dispose(outputs.hiddenStates);
  }
  const encoder = await openEncoder(files, F32);
  const sentences = async (encoded) => flat((await encoded).map(({ sentence }) => sentence));
  // sentence-transformers cuts a text that is too long, where an encoder refuses it.
  const cutFor = (role) => Promise.all(TEXTS.map((text) => encoder.truncate(text, role)));
  expectClose(await sentences(encoder.encode(await cutFor('query'))), queries.values, tolerance, 'queries');
  expectClose(await sentences(encoder.encodePassages(await cutFor('passage'))), passages.values, tolerance, 'passages');
  await encoder.unload();
}

/** Holds every layer of both towers to Transformers, and so too the way from texts and bytes to vectors. */
export async function expectSiglipParity(files, reference, tolerance) {
  const { ids, textStates, text, visionStates, vision } = decodeSafetensors(reference).arrays;
  const encoder = await openEncoder(files, F32);
  const { size } = encoder;
  const pixels = framesOf(size).map((frame) =>
    pixelValues(frame, { size, scale: [2, 2, 2].map((two) => two / 255), shift: [-1, -1, -1] }),
  );
  const pictures = tf.tensor(Float32Array.from(flat(pixels)), [2, 3, size, size]);
  for (const [Tower, inputs, states, pooled] of [
    [SiglipTextModel, { inputIds: rowsOf(ids) }, textStates, text],
    [SiglipVisionModel, { pixelValues: pictures }, visionStates, vision],
  ]) {
    using tower = await Tower.load(files, F32);
    const outputs = tower.forward({ ...inputs, outputHiddenStates: true });
    expectClose(await corners(outputs.hiddenStates, states), states.values, tolerance, `${Tower.name}: states`);
    expectClose(await outputs.poolerOutput.data(), pooled.values, tolerance, Tower.name);
    tf.dispose(outputs);
  }
  pictures.dispose();
  const encoded = await encoder.encode(TEXTS);
  expectClose(flat(encoded.map(({ sentence }) => sentence)), flat(rowsOf(text).map(unit)), tolerance, 'sentences');
  for (const [at, { values, steps, dim, sentence }] of encoded.entries()) {
    // A vector for each token before the padding, and the sentence's for the end mark.
    const tokens = rowsOf(ids)[at];
    expect(steps).toBe(tokens.indexOf(tokens.at(-1)) + 1);
    expectClose(
      values.subarray(-dim),
      sentence.map((value) => value * Math.sqrt(dim)),
      1e-5,
      'the end mark',
    );
  }
  expectClose(flat(await encoder.encodeFrames(framesOf(size))), flat(rowsOf(vision).map(unit)), tolerance, 'frames');
  await encoder.unload();
}
