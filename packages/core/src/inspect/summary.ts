import * as tf from '@tensorflow/tfjs';
import type { Module } from '../nn/module.js';
import { isStored, type StoredWeight } from '../ops/stored-weight.js';
import { tidy } from '../ops/tidy.js';
import { intercepting } from './intercept.js';
import { OutputLog, outputsIn } from './outputs.js';
import { isWithin } from './paths.js';

/** Options of {@link summarize}. */
export interface SummaryOptions {
  /** Runs the model once, so that the table can show the shape of each output. The tensors that it gives are freed. */
  readonly pass?: () => unknown;
  /** How many levels of modules are listed. Default: all. */
  readonly depth?: number;
}

interface Weight {
  readonly path: string;
  readonly shape: readonly number[];
  readonly trainable: boolean;
}

const HEADINGS = ['Path', 'Class', 'Parameters', 'Output', 'Weights'];
const COUNT_COLUMN = 2;

const shown = (shape: readonly number[]): string => `[${shape.join(', ')}]`;
const countOf = (weights: readonly Weight[]): string =>
  weights.reduce((sum, { shape }) => sum + tf.util.sizeFromShape([...shape]), 0).toLocaleString('en-US');

/** The parameters, and the stored weights of pretrained layers. One that is shared is listed once. */
function weightsOf(model: Module): Weight[] {
  const stored = new Map<StoredWeight, Weight>();
  for (const [path, module] of Object.entries(model.namedModules())) {
    for (const [key, value] of Object.entries(module)) {
      if (typeof value === 'object' && value !== null && isStored(value) && !stored.has(value))
        stored.set(value, { path: path ? `${path}.${key}` : key, shape: value.shape, trainable: false });
    }
  }
  const parameters = Object.entries(model.parameters()).map(([path, { shape, trainable }]) => ({
    path,
    shape,
    trainable,
  }));
  return [...stored.values(), ...parameters];
}

/** The shapes of what each module gives in `pass`, without repeats. */
async function outputShapes(modules: readonly Module[], pass: () => unknown): Promise<string[]> {
  const logs = modules.map(() => new OutputLog(({ field, tensor }) => `${field} ${shown(tensor.shape)}`.trim()));
  const start = tidy(() => tf.scalar(0).id);
  const result = await intercepting(new Map(modules.map((module, at) => [module, logs[at].intercept])), pass);
  for (const { tensor } of outputsIn(result)) if (tensor.id > start) tensor.dispose();
  return logs.map(({ outputs }) => [...new Set(outputs)].join(', '));
}

/** Lines of aligned columns. A column with nothing under its heading is left out. */
function aligned(rows: readonly (readonly string[])[]): string[] {
  const columns = [...HEADINGS.keys()].filter((column) => rows.some((row) => row[column] !== ''));
  const table = [HEADINGS, ...rows];
  const widths = HEADINGS.map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const padded = (row: readonly string[], column: number): string =>
    column === COUNT_COLUMN ? row[column].padStart(widths[column]) : row[column].padEnd(widths[column]);
  return table.map((row) =>
    columns
      .map((column) => padded(row, column))
      .join('  ')
      .trimEnd(),
  );
}

/**
 * A table of a model's modules: each one's path, its class, its number of parameters with those of the modules inside
 * it, and the shapes of its output and of its own weights.
 *
 * @example
 * const model = new VslNet({ videoDim: 16, textDim: 16, dim: 8 });
 * console.log(await summarize(model, { pass: () => model.forward({ video, query }), depth: 1 }));
 */
export async function summarize(model: Module, { pass, depth = Infinity }: SummaryOptions = {}): Promise<string> {
  const modules = model.namedModules();
  const paths = Object.keys(modules);
  const parentsOf = (path: string): string[] => paths.filter((other) => other !== path && isWithin(path, other));
  const listed = paths.filter((path) => parentsOf(path).length <= depth);
  const outputs =
    pass &&
    (await outputShapes(
      listed.map((path) => modules[path]),
      pass,
    ));
  const weights = weightsOf(model).map((weight) => ({ ...weight, owner: parentsOf(weight.path).at(-1) }));
  const rows = listed.map((path, at) => {
    const own = weights.filter(({ owner }) => owner === path);
    return [
      path || '(model)',
      modules[path].constructor.name,
      countOf(weights.filter((weight) => isWithin(weight.path, path))),
      outputs?.[at] ?? '',
      own.map((weight) => `${weight.path.slice(path ? path.length + 1 : 0)} ${shown(weight.shape)}`).join(', '),
    ];
  });
  const [trainable, frozen] = [true, false].map((state) => countOf(weights.filter((one) => one.trainable === state)));
  return [...aligned(rows), `${countOf(weights)} parameters: ${trainable} trainable, ${frozen} frozen.`].join('\n');
}
