import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { openTranscriber, Whisper } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { decode } from '../speech/sounds.mjs';
import { transcribe } from '../speech/transcribe.mjs';
import { encoding } from './encoders.mjs';

const EXCERPT = join(import.meta.dirname, '../../packages/models/test/fixtures/speech.wav');

/** The tokens before an English text, in the multilingual models up to large-v2. */
const PROMPT = [50258, 50259, 50359, 50363];

/** The check of the logits after each token of the prompt. */
async function checkOf(files, samples) {
  const network = await Whisper.load(files, { dtype: 'f32' });
  const { check } = await encoding({}, [PROMPT], (inputIds) => {
    const sound = network.keysAndValues(network.encode(network.features(samples)));
    return network.logits(network.forward({ inputIds, sound }).lastHiddenState);
  });
  network.dispose();
  return check;
}

/** 27 s of speech, from samples to timed sentences, with the detection of the language and every guard. */
export async function whisper({ model, dtype }) {
  const files = await openModelFiles(model);
  const transcriber = await openTranscriber(files, { dtype });
  const samples = decode('-i', EXCERPT);
  const run = async () => (await transcribe(transcriber, [samples])).segments.map(({ text }) => text).join(' ');
  return {
    shared: { samples: { shape: [samples.length], values: samples }, tokens: tf.tensor(PROMPT) },
    check: dtype === 'f32' ? await checkOf(files, samples) : undefined,
    run,
    outputs: run,
  };
}
