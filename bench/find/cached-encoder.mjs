// A pretrained encoder that keeps its vectors in runs/, so that a benchmark encodes each text and frame once and can resume.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTextModel } from '@vtg/pipeline/node';
import { RUNS } from '../accuracy/runs.mjs';

const FOLDER = join(RUNS, 'find/vectors');

/** A record is a key in JSON, a tab and a vector in base64. One that a kill has cut off is passed over. */
function readVectors(path, dim) {
  const vectors = new Map();
  for (const line of existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []) {
    const [key, encoded = ''] = line.split('\t');
    const bytes = Uint8Array.from(Buffer.from(encoded, 'base64'));
    if (bytes.length === 4 * dim) vectors.set(key, new Float32Array(bytes.buffer));
  }
  return vectors;
}

/**
 * @param split - Names the file, so that a benchmark loads only the vectors that it needs.
 * @param dtype - Each type has a file of its own, since all have one ID.
 */
export async function cachedEncoder(model, split, dtype) {
  const encoder = await openTextModel(model, { threads: 1, dtype });
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, `${encoder.id}.${encoder.dtype}.${split}.tsv`);
  const vectors = readVectors(path, encoder.dim);

  async function vectorsOf(inputs, keyOf, encode) {
    const keys = inputs.map((input) => JSON.stringify(keyOf(input)));
    const missing = new Map(keys.flatMap((key, at) => (vectors.has(key) ? [] : [[key, inputs[at]]])));
    const made = missing.size > 0 ? await encode([...missing.values()]) : [];
    for (const [at, key] of [...missing.keys()].entries()) {
      vectors.set(key, made[at]);
      appendFileSync(path, `\n${key}\t${Buffer.from(made[at].slice().buffer).toString('base64')}`);
    }
    return keys.map((key) => vectors.get(key));
  }

  const cached = (role, encode) => async (texts) => {
    const sentencesOf = async (missing) => (await encode(missing)).map(({ sentence }) => sentence);
    const sentences = await vectorsOf(texts, (text) => [role, text], sentencesOf);
    return sentences.map((sentence) => ({ values: sentence, steps: 1, dim: encoder.dim, sentence }));
  };
  const keyOfFrame = (frame) => ['frame', createHash('sha256').update(frame).digest('base64')];
  return {
    ...encoder,
    encode: cached('query', encoder.encode),
    encodePassages: cached('passage', encoder.encodePassages),
    encodeFrames: encoder.encodeFrames && ((frames) => vectorsOf(frames, keyOfFrame, encoder.encodeFrames)),
    /** For a trained model, which reads a query's tokens. */
    encodeTokens: encoder.encode,
  };
}
