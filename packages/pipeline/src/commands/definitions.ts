import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { ModelDefinition } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { builtInModels } from '../models.js';
import { addUserFiles } from './model-file/error-places.js';
import { prepareToImport } from './model-file/hooks.js';
import { readModelFiles } from './model-file/imports.js';

function isDefinition(value: unknown): value is ModelDefinition {
  const { kind, version, create } = Object(value) as Partial<ModelDefinition>;
  return typeof kind === 'string' && typeof version === 'number' && typeof create === 'function';
}

const builtInNamed = (model: string): ModelDefinition | undefined =>
  builtInModels.find(({ kind }) => kind === model.toLowerCase());

/** The definition that `--model` names: a built-in one, or the export of a module, which this runs. */
export async function findDefinition(model: string): Promise<ModelDefinition> {
  const builtIn = builtInNamed(model);
  if (builtIn) return builtIn;
  if (!existsSync(model) || statSync(model).isDirectory()) {
    throw new VtgError(
      'NOT_FOUND',
      `--model ${model} is neither a file nor one of: ${builtInModels.map(({ kind }) => kind).join(', ')}.`,
    );
  }
  addUserFiles(readModelFiles(model));
  prepareToImport(model);
  const exported: Record<string, unknown> = await import(pathToFileURL(model).href).catch((cause: Error) => {
    throw new VtgError('BAD_INPUT', `${model}: ${cause.message}`, { cause });
  });
  const found = isDefinition(exported.default) ? [exported.default] : Object.values(exported).filter(isDefinition);
  if (found.length !== 1)
    throw new VtgError(
      'BAD_INPUT',
      `${model}: its default export must be a ModelDefinition: { kind, version, create }.`,
    );
  return found[0];
}

/** The text of the file that `--model` names, and of those that it imports by a relative path. A built-in model has none. */
export async function readModelCode(model: string): Promise<string | undefined> {
  return builtInNamed(model) ? undefined : JSON.stringify([...readModelFiles(model).values()]);
}
