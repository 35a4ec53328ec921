import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { encodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { Lora, loadVideoLanguageModel, loadVisionTower } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { expect, test } from 'vitest';
import { findPython } from '../../bench/speed/python.mjs';
import { folderWith } from '../../test/scratch.js';
import { run } from './run.js';

const modelOf = (family) => join(import.meta.dirname, '../../packages/models/test/fixtures/vlms', family);
const host = (tensor) => ({ shape: tensor.shape, values: Float32Array.from(tensor.dataSync()) });

/** A folder with an exported adapter, a prompt with its frames, and our logits for that prompt. */
async function exportCase(family) {
  const files = await openModelFiles(modelOf(family));
  const tower = await loadVisionTower(files, { dtype: 'f32' });
  const model = await loadVideoLanguageModel(files, { dtype: 'f32' });
  const { width, height } = tower.frameSize({ width: 18, height: 12 }, 4);
  const pixelValues = tf.randomUniform([4, 3, height, width], -1, 1, 'float32', 1);
  const { tokens, deepstack } = tower.forward({ pixelValues });
  // The layout comes from encoding frames of that size, and the values from the pixels that PyTorch gets too.
  const black = [0, 1, 2, 3].map((time) => ({ pixels: new Uint8Array(3 * width * height), width, height, time }));
  const levels = { values: host(tokens).values, deepstack: deepstack.map((level) => host(level).values) };
  const { inputIds: start, videos, ask } = model.prompt({ ...(await tower.encode(black)), ...levels });
  const inputIds = [...start, ...ask('When?')];

  const lora = new Lora({ base: model.decoder, targets: (path) => path.endsWith('_proj'), rank: 3, alpha: 5, seed: 0 });
  for (const [seed, factor] of Object.values(lora.parameters()).entries())
    factor.assign(tf.randomNormal(factor.shape, 0, 0.2, 'float32', seed + 1));
  const logits = lora.adapted().logits(lora.forward({ inputIds, videos }).lastHiddenState);
  const folder = folderWith(await lora.toPeft());
  const arrays = { tokens: host(tf.tensor(inputIds)), pixels: host(pixelValues), logits: host(logits) };
  writeFileSync(join(folder, 'ours.safetensors'), encodeSafetensors(arrays, { model: modelOf(family) }));
  return folder;
}

test('PEFT loads the adapters that we export for SmolVLM2 and Qwen3-VL, and gives our logits', async () => {
  await useFastBackend();
  const folders = [await exportCase('smolvlm'), await exportCase('qwen3_vl')];
  const { stdout } = await run(findPython(), [join(import.meta.dirname, 'load_adapters.py'), folders]);
  const errors = JSON.parse(stdout);
  expect(errors).toHaveLength(2);
  for (const { adapted, base } of errors) {
    expect(adapted).toBeLessThan(1e-4);
    expect(base).toBeGreaterThan(0.1);
  }
});
