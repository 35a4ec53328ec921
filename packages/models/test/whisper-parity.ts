import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors } from '@vtg/core';
import { KeyValueCache, Whisper } from '@vtg/models';
import { expectClose } from '../../../test/close.js';

/** Every `rows`th row and `columns`th column. */
async function thinned(tensor, rows, columns) {
  const every = (step) => (_, at) => at % step === 0;
  return (await tensor.array()).filter(every(rows)).flatMap((row) => row.filter(every(columns)));
}

/** Holds each stage to what make-whisper.py saved, which is every `kept`th value along the long axes. */
export async function expectWhisperParity(files, samples, reference, tolerance, kept = 1) {
  const expected = decodeSafetensors(reference).arrays;
  const inputIds = [...expected.tokens.values];
  using whisper = await Whisper.load(files, { dtype: 'f32' });
  using cache = new KeyValueCache();
  const { features, states, logits, attention, resumed } = tf.tidy(() => {
    const features = whisper.features(samples);
    const states = whisper.encode(features);
    const sound = whisper.keysAndValues(states);
    const { lastHiddenState, crossAttentions } = whisper.forward({ inputIds, sound, attentionHeads: [[1, 2]] });
    const pieces = [inputIds.slice(0, 3), inputIds.slice(3, 4), inputIds.slice(4)];
    const inPieces = pieces.map((piece) => whisper.forward({ inputIds: piece, sound, cache }).lastHiddenState);
    const [logits, resumed] = [lastHiddenState, tf.concat(inPieces)].map((last) => whisper.logits(last));
    return { features, states, logits, attention: crossAttentions[0], resumed };
  });
  expectClose(await thinned(features, kept, 1), expected.features.values, tolerance, 'features');
  expectClose(await thinned(states, 2 * kept, 1), expected.states.values, tolerance, 'states');
  expectClose(await thinned(attention, 1, kept), expected.attention.values, tolerance, 'attention');
  for (const [label, found] of Object.entries({ logits, resumed })) {
    const errors = (await thinned(found, 1, 5 * kept - 4)).map((logit, at) => logit - expected.logits.values[at]);
    expectClose(errors, new Float32Array(expected.logits.values.length), tolerance, label);
  }
  tf.dispose([features, states, logits, attention, resumed]);
  return inputIds;
}
