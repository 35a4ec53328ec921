import { existsSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import nodeModule from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ModelDefinition } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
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

const builtInNamed = (model: string): ModelDefinition | undefined =>
  builtInModels.find(({ kind }) => kind === model.toLowerCase());

/** The definition that `--model` names: a built-in one, or the export of a module, which this runs. */
export async function findDefinition(model: string): Promise<ModelDefinition> {
  const builtIn = builtInNamed(model);
  if (builtIn) return builtIn;
  if (!existsSync(model)) {
    throw new VtgError(
      'NOT_FOUND',
      `--model ${model} is neither a file nor one of: ${builtInModels.map(({ kind }) => kind).join(', ')}.`,
    );
  }
  lendPackages();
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

/** The relative path in an `import`, an `export from` or a `require`. */
const RELATIVE_MODULE = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?\/[^"'`\n]+\.(?:[cm]?[jt]s|json))["'`]/g;

/** The text of the file that `--model` names, and of those that it imports by a relative path. A built-in model has none. */
export async function readModelCode(model: string): Promise<string | undefined> {
  if (builtInNamed(model)) return undefined;
  const files = new Set([realpathSync(model)]);
  const texts: string[] = [];
  for (const file of files) {
    const text = await readFile(file, 'utf8');
    // A checkout on another system may have other line ends.
    texts.push(text.replaceAll('\r\n', '\n'));
    for (const [, name] of text.matchAll(RELATIVE_MODULE)) {
      const path = join(dirname(file), name);
      if (existsSync(path) && statSync(path).isFile()) files.add(realpathSync(path));
    }
  }
  return JSON.stringify(texts);
}
