import { encodeSafetensors, Rng } from '@vtg/core';
import { KeyValueCache, Llama } from '@vtg/models';
import { parseLlamaConfig } from '../src/llama/config.js';
import { slotsOf } from '../src/weights/slots.js';

const FILES = import.meta.glob('./fixtures/decoders/**/*.{json,safetensors}', { eager: true, import: 'default' });

export const ARCHITECTURES = ['llama', 'qwen2', 'qwen3'];

/** A tiny model's files by name: bytes, or the value of a JSON file. All have the same tokenizer. */
export function tinyFiles(architecture) {
  const own = new RegExp(`decoders/(?:${architecture}/)?([^/]+)$`);
  return Object.fromEntries(
    Object.entries(FILES).flatMap(([path, contents]) => (own.test(path) ? [[own.exec(path)[1], contents]] : [])),
  );
}

/** The files of a random model that is wide enough to be taught any token. Those of the fixtures are not. */
export function teachableFiles() {
  const files = tinyFiles('qwen3');
  const config = { ...files['config.json'], hidden_size: 48, head_dim: 12 };
  const rng = new Rng(0);
  using empty = new Llama(parseLlamaConfig(config));
  const slots = slotsOf(empty, 'f32').sort((a, b) => a.path.includes('layers') - b.path.includes('layers'));
  const weights = slots.map(({ path: name, shape }) => {
    const values = new Float32Array(shape[0] * (shape[1] ?? 1)).map(() =>
      shape[1] ? (name.includes('head') ? 0.3 : 0.1) * rng.normal() : 1,
    );
    return [name, { shape, values }];
  });
  return { ...files, 'config.json': config, 'model.safetensors': encodeSafetensors(Object.fromEntries(weights)) };
}

/** The tokens that a decoder writes after some, when it always takes the best. It goes through the key-value cache. */
export async function greedy(decoder, tokens, count) {
  const written = [];
  using cache = new KeyValueCache();
  for (let next = tokens; written.length < count; next = written.slice(-1)) {
    const { lastHiddenState } = decoder.forward({ inputIds: next, cache });
    const logits = await decoder.logits(lastHiddenState.slice(next.length - 1)).data();
    written.push(logits.indexOf(logits.reduce((a, b) => Math.max(a, b))));
  }
  return written;
}
