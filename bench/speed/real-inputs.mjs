// Real pictures and text for the pretrained networks. On noise, the accuracy of 8-bit weights would mean nothing.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';

const SAMPLE = join(import.meta.dirname, '../../packages/pipeline/sample/sample.mp4');
export const SAMPLE_SECONDS = 32;

/** `[count, 3, size, size]`, from -1 to 1: frames spread evenly over the four scenes of the sample video. */
export function samplePictures(count, size) {
  const filter = `fps=${count}/${SAMPLE_SECONDS},scale=${size}:${size}`;
  const output = ['-frames:v', count, '-pix_fmt', 'rgb24', '-f', 'rawvideo', '-'];
  const bytes = execFileSync('ffmpeg', ['-v', 'error', '-i', SAMPLE, '-vf', filter, ...output], {
    maxBuffer: Infinity,
  });
  const values = Float32Array.from(bytes, (byte) => byte / 127.5 - 1);
  return tf.tidy(() => tf.transpose(tf.tensor(values, [count, size, size, 3]), [0, 3, 1, 2]));
}

/** The first 32 lines of the LJ Speech data set (Ito and Johnson, 2017), from an essay on printing. Public domain. */
export const LECTURE = readFileSync(join(import.meta.dirname, 'lecture.txt'), 'utf8').replace(/\s+/g, ' ');

export const QUERIES = [
  'a hand moves a bottle of water',
  'a red car seen from above',
  'a cartoon rabbit leaves its burrow',
  'a woman stands at a small table',
  'someone opens the door',
  'a man is frying fish',
  'children play football in a park',
  'a slide with a bar chart',
];

/** Cuts consecutive pieces of the given lengths from `tokens`. */
export function pieces(tokens, lengths) {
  const rest = [...tokens];
  const cut = lengths.map((length) => rest.splice(0, length));
  if (cut.at(-1).length < lengths.at(-1)) throw new RangeError(`${tokens.length} tokens are too few for this row.`);
  return cut;
}
