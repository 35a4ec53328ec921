import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { capture, Linear, Mask, Module, summarize } from '@vtg/core';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import bytes from './fixtures/attention-weights.safetensors';

const { arrays } = vtg.decodeSafetensors(bytes);
const sequence = ({ shape, values }, lengths) => ({
  values: tf.tensor(values.slice(), shape),
  mask: Mask.fromLengths(lengths),
});
const [query, source] = [sequence(arrays.query, [3, 3]), sequence(arrays.source, [5, 3])];

class Block extends Module {
  attention = new vtg.MultiheadAttention({ dim: 6, heads: 2, dropout: 0.5 }).load(arraysUnder(arrays, 'layer.'));
  forward(inputs, ctx) {
    return this.attention.forward(inputs, ctx);
  }
}

class Head extends Module {
  blocks = [new Block()];
  score = new Linear({ inputDim: 6, outputDim: 1, seed: 0 });
  again = this.score;
  unused = new Linear({ inputDim: 2, outputDim: 2, bias: false, seed: 0 }).freeze();

  read(ctx) {
    return this.blocks[0].forward({ query, source }, ctx);
  }

  forward(ctx) {
    return vtg.tidy(() => {
      const read = this.read(ctx);
      return { read, scores: [read.values, source.values].map((x) => this.score.forward(x)) };
    });
  }
}

const shapesOf = (lists) =>
  Object.fromEntries(Object.entries(lists).map(([name, calls]) => [name, calls.map(({ shape }) => shape.join('x'))]));
const run = (head) => () => tf.dispose(head.forward());

test('modules are walked in the order of their fields, and a shared one is listed once', () => {
  using head = new Head();
  const modules = head.namedModules();
  const paths = ['', 'blocks.0', 'blocks.0.attention', 'blocks.0.attention.out_proj', 'score', 'unused'];
  expect(Object.keys(modules)).toEqual(paths);
  expect(modules['']).toBe(head);
  expect(modules.score).toBe(head.again);
});

describe('capture', () => {
  test("gives a module's output at each call, with its mask, and each tensor of a result under its field", async () => {
    using head = new Head();
    const wanted = { outputs: ['score', 'blocks.0', 'read', '', 'unused'] };
    const { result, outputs } = await capture(head, wanted, () => head.forward());
    expect(shapesOf(outputs)).toEqual({
      score: ['2x3x1', '2x5x1'],
      'blocks.0': ['2x3x6'],
      read: ['2x3x6'],
      '/read': ['2x3x6'],
      '/scores.0': ['2x3x1'],
      '/scores.1': ['2x5x1'],
      unused: [],
    });
    expect(outputs.score[1].values).toEqual(await result.scores[1].data());
    expect(outputs['blocks.0'][0]).toMatchObject({ values: await result.read.values.data(), mask: query.mask });
    tf.dispose(result);
  });

  test('a module whose forward is not called gives what its outermost other methods do', async () => {
    using head = new Head();
    head.pool = () => vtg.tidy(() => vtg.meanPool(head.read()));
    head.answer = async () => tf.dispose([head.pool(), head.read()]);
    const { outputs } = await capture(head, { outputs: [''] }, () => head.answer());
    expect(shapesOf(outputs)).toEqual({ '': ['2x6', '2x3x6'] });
  });

  test("gives PyTorch's attention weights, under the module that attended, before dropout", async () => {
    using head = new Head();
    const ctx = { training: true, rng: new vtg.Rng(0), progress: 0 };
    const { attention } = await capture(head, { attention: ['blocks.0', 'score'] }, () =>
      tf.dispose(head.forward(ctx)),
    );
    expect(shapesOf(attention)).toEqual({ 'blocks.0.attention': ['2x2x3x5'], score: [] });
    expectClose(attention['blocks.0.attention'][0].values, arrays.weights.values, 1e-5);
    expect(attention['blocks.0.attention'][0].mask).toBe(source.mask);
  });

  test('the weights of layers that attend without the attention op sum to 1 over real keys', async () => {
    using fuser = new vtg.VslNetFuser({ dim: 6, heads: 2, convolutions: 0, seed: 0 });
    const pass = () => tf.dispose(fuser.forward({ video: source, query }));
    const { attention } = await capture(fuser, { attention: ['attention', 'sentence'] }, pass);
    expect(shapesOf(attention)).toEqual({
      'attention/overWords': ['2x1x5x3'],
      'attention/overSteps': ['2x1x3x5'],
      sentence: ['2x1x1x3'],
    });
    for (const [{ shape, values, mask }] of Object.values(attention)) {
      const real = values.slice(-shape[3]).slice(0, mask.lengths[1]);
      expect(real.reduce((a, b) => a + b)).toBeCloseTo(1, 5);
    }
  });

  test('changes neither a loss nor its gradients', async () => {
    using head = new Head();
    const step = () => {
      const ctx = { training: true, rng: new vtg.Rng(0), progress: 0 };
      return vtg.gradients(() => tf.sum(head.forward(ctx).scores[0]), head.trainableParameters());
    };
    const plain = step();
    const { result } = await capture(head, { outputs: ['score'], attention: [''] }, step);
    const read = ({ value, gradients }) => Promise.all([value, ...Object.values(gradients)].map((x) => x.data()));
    expect(await read(result)).toEqual(await read(plain));
    tf.dispose([plain, result]);
  });

  test('leaves no trace, also when the pass throws: later passes run the kernels that earlier ones did', async () => {
    using head = new Head();
    const own = Linear.prototype.forward.bind(head.score);
    head.score.forward = own;
    const state = () => ({
      kernels: tf.engine().state.activeProfile.kernels.map(({ name }) => name),
      fields: Object.values(head.namedModules()).map((module) => Reflect.ownKeys(module)),
      tensors: tf.memory().numTensors,
    });
    await tf.profile(run(head));
    const before = state();
    const wanted = { outputs: ['score'], attention: [''] };
    await capture(head, wanted, run(head));
    const failing = () => [run(head)(), head.blocks[0].forward({ query: {} })];
    await expect(capture(head, wanted, failing)).rejects.toThrow();
    await tf.profile(run(head));
    expect(state()).toEqual(before);
    expect(head.score.forward).toBe(own);
  });

  test.each([
    [{ outputs: ['scores'] }, 'no module "scores". It holds: blocks.0, score, unused.'],
    [{ attention: ['blocks.0.attn'] }, '"blocks.0" holds: blocks.0.attention.'],
    [{ outputs: ['score.weight'] }, '"score" holds no modules.'],
    [{ outputs: ['constructor'] }, 'no module "constructor"'],
    [{ attention: ['read'] }, '"read" is a method'],
  ])('refuses %j before the pass', async (wanted, message) => {
    using head = new Head();
    await expect(capture(head, wanted, () => expect.unreachable())).rejects.toThrow(message);
  });

  test('refuses a second capture of the same module while one runs, and the first goes on', async () => {
    using head = new Head();
    const { outputs } = await capture(head, { outputs: ['score'] }, async () => {
      await expect(capture(head, { outputs: ['score'] }, run(head))).rejects.toThrow('looked into already');
      run(head)();
    });
    expect(outputs.score).toHaveLength(2);
  });
});

describe('summarize', () => {
  test('lists classes, counts and shapes, and frees what the pass gives', async () => {
    using head = new Head();
    const before = tf.memory().numTensors;
    expect((await summarize(head, { pass: () => [head.forward(), query], depth: 2 })).split('\n')).toEqual([
      'Path                Class               Parameters  Output                                                  Weights',
      '(model)             Head                       179  read [2, 3, 6], scores.0 [2, 3, 1], scores.1 [2, 5, 1]',
      'blocks.0            Block                      168  [2, 3, 6]',
      'blocks.0.attention  MultiheadAttention         168  [2, 3, 6]                                               in_proj_weight [18, 6], in_proj_bias [18]',
      'score               Linear                       7  [2, 3, 1], [2, 5, 1]                                    weight [1, 6], bias [1]',
      'unused              Linear                       4                                                          weight [2, 2]',
      '179 parameters: 175 trainable, 4 frozen.',
    ]);
    expect(tf.memory().numTensors).toBe(before);
  });

  test('counts a stored weight once, as frozen, and needs no pass', async () => {
    using table = vtg.StoredWeight.from({ shape: [64, 32], values: new Float32Array(2048) }, 'f32');
    class Tied extends Module {
      input = table;
      output = table;
    }
    expect((await summarize(new Tied())).split('\n')).toEqual([
      'Path     Class  Parameters  Weights',
      '(model)  Tied        2,048  input [64, 32]',
      '2,048 parameters: 0 trainable, 2,048 frozen.',
    ]);
  });
});
