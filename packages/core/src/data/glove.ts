import { LRUCache } from 'lru-cache';
import type { FileSource } from '../contracts.js';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import { firstNonFinite } from '../io/floats.js';
import { naming } from '../validate.js';
import { LineIndex } from './line-index.js';
import { tokenize } from './tokens.js';

/** The lines at each end of the file that are checked when it is opened. */
const SAMPLED_LINES = 16;

/** The lines at the file's start that its summary is taken of. */
const SUMMED_LINES = 256;

const CACHED_WORDS = 50_000;

/** Not `\s`: some tokens of the 840B file hold a no-break space. */
const fieldsOf = (line: string): string[] => line.split(/[ \t\r\n]+/).filter(Boolean);

/** The width that most of the first lines have, which passes over a title row and tokens with spaces. */
function commonWidth(lines: readonly string[][]): number {
  const isVector = (fields: string[]): boolean => fields.length > 1 && Number.isFinite(Number(fields.at(-1)));
  const widths = lines.filter(isVector).map((fields) => fields.length - 1);
  const votes = (width: number): number => widths.filter((other) => other === width).length;
  if (2 * widths.length < Math.max(lines.filter((fields) => fields.length > 0).length, 1)) {
    throw new Error('this is not GloVe text: each line must be a word and its numbers, separated by spaces or tabs.');
  }
  return widths.reduce((best, width) => (votes(width) >= votes(best) ? width : best));
}

function parseVector(fields: readonly string[], line: number, dim: number): Float32Array {
  if (fields.length <= dim)
    throw new Error(`line ${line + 1} is cut off: it has ${fields.length - 1} of ${dim} numbers.`);
  const numbers = fields.slice(-dim);
  const vector = Float32Array.from(numbers, Number);
  const bad = firstNonFinite(vector);
  if (bad >= 0) throw new Error(`line ${line + 1} has "${numbers[bad].slice(0, 20)}" where a finite number belongs.`);
  return vector;
}

/** Gives the file's width, and throws if its end is missing. */
async function inspect(index: LineIndex): Promise<number> {
  const sample = Array.from({ length: Math.min(index.count, SAMPLED_LINES) }, (_, line) => line);
  const read = (lines: number[]): Promise<string[][]> =>
    Promise.all(lines.map(async (line) => fieldsOf(await index.read(line))));
  if (index.count > 0 && /\r[^\r\n]/.test(await index.read(0)))
    throw new Error('its lines end in CR alone. Save it with LF or CRLF.');
  const dim = commonWidth(await read(sample));
  const tail = await read(sample.map((back) => index.count - 1 - back));
  const back = tail.findIndex((fields) => fields.length > 0);
  if (back >= 0) parseVector(tail[back], index.count - 1 - back, dim);
  return dim;
}

/** The vector of the word as it is written, or else of its first spelling with capitals. */
async function lookUp(index: LineIndex, word: string, dim: number): Promise<Float32Array | undefined> {
  let capitalised: Float32Array | undefined;
  for (const line of index.candidates(word)) {
    const fields = fieldsOf(await index.read(line));
    const isTitle = line === 0 && fields.length <= dim;
    if (fields[0]?.toLowerCase() !== word || isTitle) continue;
    if (fields.length > dim + 1) {
      if (/^-?\d+\.\d/.test(fields[1]))
        throw new Error(`line ${line + 1} has ${fields.length - 1} numbers, not ${dim}.`);
      continue; // A token with spaces, such as "at name@domain.com".
    }
    if (fields[0] === word) return parseVector(fields, line, dim);
    capitalised ??= parseVector(fields, line, dim);
  }
  return capitalised;
}

/** One number for a vector. Checkpoints store these, so the formula must not change. */
const project = (vector: Float32Array, frequency = 1): number =>
  vector.reduce((sum, x, i) => sum + x * Math.cos(frequency * i), 0);

async function sumOfFirstVectors(index: LineIndex, dim: number): Promise<Float32Array> {
  const total = new Float32Array(dim);
  for (let line = 0; line < Math.min(index.count, SUMMED_LINES); line++) {
    const fields = fieldsOf(await index.read(line));
    if (fields.length > dim) for (const [i, x] of parseVector(fields, line, dim).entries()) total[i] += x;
  }
  return total;
}

/**
 * Word vectors in GloVe's text format. The file is streamed once to index it, and a vector is read when its word is
 * first met, so every word in the file gets its true vector, whether or not training saw it.
 */
export async function openGlove(source: FileSource, name: string): Promise<TextEncoder> {
  const where = source.locate(name);
  const index = await naming(where, () => LineIndex.build(source, name));
  const dim = await naming(where, () => inspect(index));
  const cache = new LRUCache<string, { vector?: Float32Array }>({ max: CACHED_WORDS });

  async function vectorOf(word: string): Promise<Float32Array | undefined> {
    const entry = cache.get(word) ?? { vector: await naming(where, () => lookUp(index, word, dim)) };
    cache.set(word, entry);
    return entry.vector;
  }

  async function encodeOne(text: string): Promise<EncodedText> {
    const words = tokenize(text);
    const values = new Float32Array(words.length * dim);
    const unknown: boolean[] = [];
    for (const [token, word] of words.entries()) {
      const vector = await vectorOf(word);
      if (vector) values.set(vector, token * dim);
      unknown.push(!vector);
    }
    return { values, steps: words.length, dim, unknown };
  }

  return {
    id: 'glove',
    dim,
    async encode(texts) {
      const encoded: EncodedText[] = [];
      for (const text of texts) encoded.push(await encodeOne(text));
      return encoded;
    },
    async fingerprint(words) {
      const vectors = await Promise.all(words.map(vectorOf));
      return Object.fromEntries(vectors.flatMap((vector, i) => (vector ? [[words[i], project(vector)]] : [])));
    },
    async summary() {
      const total = await naming(where, () => sumOfFirstVectors(index, dim));
      return [1, 2, 3, 4].map((frequency) => project(total, frequency));
    },
  };
}
