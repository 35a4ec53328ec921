import { naming } from '@vtg/core/internal';
import type { ModelFiles } from './model-files.js';

export const readText = (files: ModelFiles, path: string): Promise<string> =>
  naming(path, async () => new TextDecoder().decode(await files.read(path)), 'MODEL_UNAVAILABLE');

export async function readJson(files: ModelFiles, path: string): Promise<Record<string, unknown>> {
  const text = await readText(files, path);
  return naming(path, () => Object(JSON.parse(text)), 'MODEL_UNAVAILABLE');
}

/** The same, for a file that a model may lack. */
export async function readOptionalJson(files: ModelFiles, path: string): Promise<Record<string, unknown> | undefined> {
  return (await files.has(path)) ? readJson(files, path) : undefined;
}
