// Weights go from PyTorch to vtg, are trained, and go back. No name and no layout changes on the way.
//   python examples/pytorch/tagger.py save DIR
//   node examples/pytorch/tagger.mjs DIR
//   python examples/pytorch/tagger.py load DIR
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, encodeSafetensors, Linear, Mask, Module, TransformerEncoderLayer, tidy } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';

/** The twin of the class in tagger.py: fields of the same names give weights of the same names. */
class Tagger extends Module {
  encoder = new TransformerEncoderLayer({ dim: 16, heads: 4, hiddenDim: 64 });
  score = new Linear({ inputDim: 16, outputDim: 1 });

  forward(x) {
    return tidy(() => this.score.forward(this.encoder.forward(x).values)); // [B, T, 1]
  }
}

const [folder] = process.argv.slice(2);
const read = async (name) => decodeSafetensors(await readFile(join(folder, name))).arrays;

await useFastBackend();
const tagger = new Tagger().load(await read('from-torch.safetensors'));

const { x, y } = await read('batch.safetensors');
const batch = { values: tf.tensor(x.values, x.shape), mask: Mask.full(x.shape[0], x.shape[1]) };
const ours = await tagger.forward(batch).data();
console.log(`Largest difference from PyTorch: ${Math.max(...ours.map((value, at) => Math.abs(value - y.values[at])))}`);

const loss = () => tf.mean(tf.squaredDifference(tagger.forward(batch), 1));
console.log(`Loss before training: ${(await loss().array()).toFixed(6)}`);
const optimizer = tf.train.sgd(0.01);
for (let step = 0; step < 10; step++) optimizer.minimize(loss);
console.log(`Loss after training: ${(await loss().array()).toFixed(6)}`);

await writeFile(join(folder, 'from-vtg.safetensors'), encodeSafetensors(await tagger.weights()));
