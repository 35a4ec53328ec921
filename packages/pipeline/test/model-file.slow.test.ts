import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { readModelCode } from '../src/commands/definitions.js';
import { modelFlags } from '../src/commands/find/model-flags.js';
import { spawnVtg } from './run-vtg.js';

const DATA = join(import.meta.dirname, 'fixtures/version-1');
const data = (name) => join(DATA, name);

const HEAD = `\ufeffimport * as tf from '@tensorflow/tfjs';
import { Linear, ModelDefinition, ModelInputs, Pair, SpanLogits, SpanModel } from '@vtg/core';
import { type Edge, project } from './parts.js';

interface Options extends ModelInputs {
  readonly fault: string;
}

class Head extends SpanModel {
  readonly edges: Linear;

  constructor(private readonly options: Options) {
    super();
    this.edges = new Linear({ inputDim: options.videoDim, outputDim: 2, seed: 0 });
  }

  override locate({ video }: Pair): SpanLogits {
    const { fault } = this.options;
    const pairs = project(this.edges, video.values, fault);
    const [start, end] = tf.unstack(fault === 'backward' ? tf.topk(pairs, 2).values : pairs, 2) as Edge[];
    return { start, end: fault === 'result' ? tf.expandDims(end, 2) : end };
  }
}

const create = (options: Options) => new Head(options);
export default { kind: 'typed', version: 1, defaults: { fault: 'none' }, create } satisfies ModelDefinition;
`.replaceAll('\n', '\r\n');

const PARTS = `import * as tf from '@tensorflow/tfjs';
import type { Linear } from '@vtg/core';
import { Fault } from './faults';

export type Edge =
  | tf.Tensor2D;

export function project<T extends tf.Tensor>(layer: Linear, x: T, fault: string): T {
  return fault === Fault.Forward ? tf.matMul(x, tf.ones([99, 2])) : layer.forward(x);
}
`;

const folder = folderWith({
  'package.json': '{ "type": "commonjs" }',
  'my é/head.ts': HEAD,
  'my é/parts.ts': PARTS,
  'my é/faults.ts': "export enum Fault {\n  Forward = 'forward',\n}\n",
  'syntax.mjs': 'export const a = 1;\nexport const b = (;\n',
  'syntax.ts': "import './syntax.mjs';\n",
  'types.ts': 'type A = 1;\n\nconst b: = 1;\n',
});
const [head, parts] = ['head.ts', 'parts.ts'].map((name) => join('my é', name));
const SOURCES = ['--features', data('features'), '--threads', '1'];
const train = (model, ...more) =>
  spawnVtg(
    [
      'train',
      '--model',
      model,
      '--train',
      data('train.jsonl'),
      '--val',
      data('val.jsonl'),
      '--text',
      data('glove.txt'),
    ].concat(SOURCES, '--epochs', '1', ...more),
    folder,
  );

/** The places in a failure's message. Each must be followed by the text of its line. */
function placesIn({ code, stderr }) {
  expect(code, stderr).toBe(1);
  return [...stderr.matchAll(/^ {2}at (.*):(\d+)\n {6}(.*)$/gm)].map(([, file, line, text]) => {
    expect(text).toBe(readFileSync(join(folder, file), 'utf8').split('\n')[line - 1].trim());
    return `${file}:${line}`;
  });
}

test('a TypeScript model outside any project trains and predicts', async () => {
  expect(await train(head, '--out', 'run')).toMatchObject({ code: 0 });
  const { stdout } = await spawnVtg(
    ['predict', 'run', '--model', head, '--queries', data('test.jsonl'), ...SOURCES],
    folder,
  );
  expect(stdout).toContain('pred_relevant_windows');
});

test.each([
  ['forward', /matMul/, [`${parts}:9`, `${head}:19`]],
  ['backward', /tf.topk has no gradient/, [`${head}:20`]],
  ['result', /locate: end must be/, [`${head}:17`]],
])('a fault in the %s prints its lines', async (fault, message, places) => {
  const outcome = await train(head, '--set', `fault=${fault}`, '--out', fault);
  expect(outcome.stderr).toMatch(message);
  expect(placesIn(outcome)).toEqual(places);
});

test.each([
  ['syntax.ts', 'syntax.mjs:2'],
  ['types.ts', 'types.ts:3'],
])('wrong syntax in %s prints its line', async (model, place) => {
  expect(placesIn(await train(model, '--out', 'syntax'))).toEqual([place]);
});

test("a run's record of the code covers the TypeScript that is imported under another name", async () => {
  const own = folderWith({ 'a.ts': "import './b.js';\nimport './c';", 'b.ts': '', 'c/index.ts': '' });
  const codes = [await readModelCode(join(own, 'a.ts'))];
  for (const name of ['b.ts', 'c/index.ts']) {
    writeFileSync(join(own, name), '// changed');
    codes.push(await readModelCode(join(own, 'a.ts')));
  }
  expect(new Set(codes).size).toBe(3);
});

test("find tells the run from the model's file, in either order", () => {
  const both = { run: 'run', file: 'head.ts' };
  expect(modelFlags({ model: ['run', 'head.ts'] })).toEqual(both);
  expect(modelFlags({ model: ['head.ts', 'run'] })).toEqual(both);
  expect(modelFlags({ model: ['run'], definition: 'head.ts' })).toEqual(both);
  const named = join(folderWith({ 'run.js/model.safetensors': '' }), 'run.js');
  expect(modelFlags({ model: [named] })).toEqual({ run: named });
  expect(() => modelFlags({ model: ['head.mjs'] })).toThrow('head.mjs holds no weights');
  expect(() => modelFlags({ model: ['a', 'b'] })).toThrow('but has a and b');
});
