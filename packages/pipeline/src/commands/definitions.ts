import { existsSync } from 'node:fs';
import nodeModule from 'node:module';
import { pathToFileURL } from 'node:url';
import type { ModelDefinition } from '@vtg/core';
import { builtInModels } from '../models.js';

/** Lets a model file that lies outside any project import our packages and tfjs, by falling back on our copies. */
function lendPackages(): void {
  const hook = `export const resolve = (name, context, next) => next(name, context).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND' || !/^@(vtg|tensorflow)[/]/.test(name)) throw error;
    return next(name, { ...context, parentURL: ${JSON.stringify(import.meta.url)} });
  });`;
  nodeModule.register?.(`data:text/javascript,${encodeURIComponent(hook)}`);
}

function isDefinition(value: unknown): value is ModelDefinition {
  const { kind, version, create } = Object(value) as Partial<ModelDefinition>;
  return typeof kind === 'string' && typeof version === 'number' && typeof create === 'function';
}

/** The definition that `--model` names: a built-in one, or the export of a module, which this runs. */
export async function findDefinition(model: string): Promise<ModelDefinition> {
  const builtIn = builtInModels.find(({ kind }) => kind === model.toLowerCase());
  if (builtIn) return builtIn;
  if (!existsSync(model)) {
    throw new Error(
      `--model ${model} is neither a file nor one of: ${builtInModels.map(({ kind }) => kind).join(', ')}.`,
    );
  }
  lendPackages();
  const exported: Record<string, unknown> = await import(pathToFileURL(model).href).catch((cause: Error) => {
    throw new Error(`${model}: ${cause.message}`, { cause });
  });
  const found = isDefinition(exported.default) ? [exported.default] : Object.values(exported).filter(isDefinition);
  if (found.length !== 1)
    throw new Error(`${model}: its default export must be a ModelDefinition: { kind, version, create }.`);
  return found[0];
}
