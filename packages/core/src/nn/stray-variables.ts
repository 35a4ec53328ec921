import * as tf from '@tensorflow/tfjs';
import type { Module } from './module.js';

/** The names of all variables that exist now. */
export const variableNames = (): string[] => Object.keys(tf.engine().registeredVariables);

/** Throws if a trainable variable made since `before` is no parameter of `module`: it would be neither trained nor saved. */
export function expectNoStrayVariables(module: Module, before: readonly string[]): void {
  const now = variableNames();
  if (now.length === before.length) return;
  const known = new Set([...before, ...Object.values(module.parameters()).map(({ name }) => name)]);
  const { registeredVariables: all } = tf.engine();
  const stray = now.filter((name) => !known.has(name) && all[name].trainable);
  if (stray.length === 0) return;
  throw new Error(
    `${module.constructor.name} has weights that parameters() cannot find, such as one of shape [${all[stray[0]].shape.join(', ')}], ` +
      "so they would be neither trained nor saved. Keep layers in ordinary fields, not #private ones, and use vtg's layers, not tf.layers.",
  );
}
