// A pretrained encoder that keeps its sentence vectors in runs/, so that a benchmark encodes each text once and can resume.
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

/** @param split - Names the file, so that a benchmark loads only the vectors that it needs. */
export async function cachedEncoder(model, split) {
  const encoder = await openTextModel(model, { threads: 1 });
  mkdirSync(FOLDER, { recursive: true });
  const path = join(FOLDER, `${encoder.id}.${split}.tsv`);
  const vectors = readVectors(path, encoder.dim);

  const cached = (role, encode) => async (texts) => {
    const keyOf = (text) => JSON.stringify([role, text]);
    const missing = [...new Set(texts)].filter((text) => !vectors.has(keyOf(text)));
    for (const [at, { sentence }] of (missing.length > 0 ? await encode(missing) : []).entries()) {
      vectors.set(keyOf(missing[at]), sentence);
      appendFileSync(path, `\n${keyOf(missing[at])}\t${Buffer.from(sentence.slice().buffer).toString('base64')}`);
    }
    return texts.map((text) => {
      const sentence = vectors.get(keyOf(text));
      return { values: sentence, steps: 1, dim: encoder.dim, sentence };
    });
  };
  return {
    ...encoder,
    encode: cached('query', encoder.encode),
    encodePassages: cached('passage', encoder.encodePassages),
    /** For a trained model, which reads a query's tokens. */
    encodeTokens: encoder.encode,
  };
}
