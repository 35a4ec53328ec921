import os from 'node:os';
import * as tf from '@tensorflow/tfjs';
import { useCpuBackend, useFastBackend } from '@vtg/kernels';
import { loadLanguageModel, openEncoder } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { sourceOf } from './memory-files.js';
import { tinyFiles } from './tiny-decoders.js';
import { changed, TINY_BERT, TINY_SIGLIP } from './tiny-encoders.js';

afterEach(() => vi.restoreAllMocks());

/** Qwen3-1.7B, which has 1,720 million parameters. */
const LARGE = {
  vocab_size: 151_936,
  hidden_size: 2048,
  intermediate_size: 6144,
  num_hidden_layers: 28,
  num_attention_heads: 16,
  num_key_value_heads: 8,
  head_dim: 128,
  tie_word_embeddings: true,
};

const FITS = 'the download began';

/** Puts a model's files on a machine with this much memory. Downloading its weights fails. */
const on = (gigabytes, files) => ({
  ...files,
  machine: { memory: { bytes: gigabytes * 1e9, owner: 'container' }, fillFromCopy: async () => undefined },
  download: () => Promise.reject(new Error(FITS)),
});

async function faultOf(gigabytes, options) {
  const files = tinyFiles('qwen3');
  const source = on(gigabytes, sourceOf({ ...files, 'config.json': { ...files['config.json'], ...LARGE } }));
  const before = tf.memory().numTensors;
  const { code, message } = await loadLanguageModel(source, options).catch((error) => error);
  expect([code, tf.memory().numTensors]).toEqual([message === FITS ? undefined : 'TOO_LARGE', before]);
  return message;
}

test.each([
  [4, { dtype: 'int8' }, FITS],
  [4, { dtype: 'f32' }, 'needs 7.13 GB of memory as f32, and the wasm kernels can address 4.'],
  [64, { dtype: 'f32' }, 'It fits as bf16: use --dtype bf16'],
  [3, { dtype: 'bf16' }, 'needs 3.69 GB of memory as bf16, and this container has 3 GB. It fits as int8'],
  [1.5, {}, 'needs 1.98 GB of memory as int8, and this container has 1.5 GB. No type fits'],
  [64, { trainable: true }, 'needs 7.13 GB of memory'],
])('on the wasm kernels, with %d GB and %j: %s', async (gigabytes, options, message) => {
  await useFastBackend({ kernels: 'wasm' });
  expect(await faultOf(gigabytes, options)).toContain(message);
});

test('the native kernels hold stored weights past the tensor heap, but not variables', async ({ skip }) => {
  skip((await useFastBackend()).kernels === 'wasm');
  expect(await faultOf(8, { dtype: 'f32' })).toBe(FITS);
  expect(await faultOf(64, { trainable: true })).toContain('the tensor heap holds');
});

test('a backend that widens the weights is measured in float32, and a GPU also by its largest buffer', async () => {
  await useCpuBackend();
  expect(await faultOf(8, { dtype: 'int8' })).toBe(FITS);
  expect(await faultOf(3, { dtype: 'int8' })).toMatch(/needs 7.13 GB of memory as f32.*Try int8 on the fast kernels/);
  const backend = Object.assign(tf.backend(), { device: { limits: { maxStorageBufferBindingSize: 2 ** 30 } } });
  onTestFinished(() => delete backend.device);
  expect(await faultOf(8, {})).toContain("1.24 GB for one matrix as f32, and this GPU's buffers hold at most 1.07 GB");
});

test('an encoder is refused before its download too', async () => {
  await useFastBackend();
  const files = on(0.4, await openModelFiles(changed(TINY_BERT, { 'config.json': { vocab_size: 5e6 } })));
  const encode = async (dtype) => (await openEncoder(files, { dtype })).encode(['door']);
  await expect(encode('f32')).rejects.toThrow(
    'needs 450 MB of memory as f32, and this container has 400 MB. It fits as bf16',
  );
  await expect(encode('bf16')).rejects.toThrow(FITS);
});

test("SigLIP's frames are refused if the tower for their queries would not fit", async () => {
  await useFastBackend();
  const { text_config } = (await import('./fixtures/siglip/config.json')).default;
  const folder = changed(TINY_SIGLIP, { 'config.json': { text_config: { ...text_config, vocab_size: 5e6 } } });
  const encoder = await openEncoder(on(0.4, await openModelFiles(folder)), { dtype: 'f32' });
  await expect(encoder.encodeFrames([new Uint8Array(14 * 14 * 3)])).rejects.toThrow('It fits as bf16');
});

test.each([
  [undefined, { bytes: os.totalmem(), owner: 'machine' }],
  [0, { bytes: os.totalmem(), owner: 'machine' }],
  [2 ** 64, { bytes: os.totalmem(), owner: 'machine' }],
  [5e8, { bytes: 5e8, owner: 'container' }],
])("with a container's limit of %s, the memory is %j", async (limit, memory) => {
  vi.spyOn(process, 'constrainedMemory').mockReturnValue(limit);
  expect((await openModelFiles(TINY_BERT)).machine.memory).toEqual(memory);
});
