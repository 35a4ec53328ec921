import nodeModule from 'node:module';
import { VtgError } from '@vtg/metrics';
import { typeScriptNames } from './imports.js';

/** Sucrase only removes the types. It keeps every line in its place, so a stack needs no source map. */
export const SUCRASE_OPTIONS = { transforms: ['typescript' as const], disableESTransforms: true };

const TYPESCRIPT = /\.m?ts$/;

/** Node runs the hooks on a thread of their own, so they are given as text. */
const hooks = (): string => `
import { createRequire } from 'node:module';
const OURS = ${JSON.stringify(import.meta.url)};
const typeScriptNames = ${typeScriptNames};

export async function resolve(name, context, next) {
  try {
    return await next(name, context);
  } catch (error) {
    if (!['ERR_MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'].includes(error.code)) throw error;
    if (/^@(vtg|tensorflow)[/]/.test(name)) return next(name, { ...context, parentURL: OURS });
    for (const other of name.startsWith('.') ? typeScriptNames(name) : []) {
      const found = await next(other, context).catch(() => undefined);
      if (found) return found;
    }
    throw error;
  }
}

export async function load(url, context, next) {
  if (!url.startsWith('file:') || !${TYPESCRIPT}.test(url)) return next(url, context);
  const { source } = await next(url, { ...context, format: 'module' });
  const text = typeof source === 'string' ? source : new TextDecoder().decode(source);
  const { code } = createRequire(OURS)('sucrase').transform(text, ${JSON.stringify(SUCRASE_OPTIONS)});
  return { format: 'module', source: code, shortCircuit: true };
}`;

let isRegistered = false;

/**
 * Lets Node import a model's file: it may be TypeScript, and if it lies outside any project, it gets our copies of our
 * packages and of tfjs.
 */
export function prepareToImport(model: string): void {
  if (!nodeModule.register && TYPESCRIPT.test(model))
    throw new VtgError('SETUP', `${model}: a TypeScript file needs Node 20.6 or later.`);
  if (!isRegistered) nodeModule.register?.(`data:text/javascript,${encodeURIComponent(hooks())}`);
  isRegistered = true;
}
