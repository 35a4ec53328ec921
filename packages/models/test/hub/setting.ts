import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openModelFiles } from '@vtg/models/node';
import { afterEach, expect, onTestFinished, vi } from 'vitest';
import { startHub } from '../../../../test/mock-hub.js';
import { folderWith } from '../../../../test/scratch.js';

export const NAME = 'acme/tiny';
export const WEIGHTS = 'model.safetensors';
/** Just large enough for its hash to be remembered. */
export const weights = randomBytes(2 ** 20 + 7);
export const FILES = {
  'config.json': '{"model_type":"bert"}',
  'tokenizer.json': '{"model":{}}',
  '1_Pooling/config.json': '{"pooling_mode_cls_token":true}',
  'README.md': '# Tiny',
  [WEIGHTS]: weights,
};

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

export function setEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** A hub that has one model, and an empty cache, for the length of a test. */
export async function setting(kind = 'hub') {
  const hub = await startHub({ [NAME]: FILES }, { kind });
  onTestFinished(hub.stop);
  const home = folderWith();
  setEnvironment(hub.environment(home));
  const repo = join(home, 'hub', 'models--acme--tiny');
  const blobs = () => (existsSync(join(repo, 'blobs')) ? readdirSync(join(repo, 'blobs')).sort() : []);
  return { hub, home, repo, blobs, commit: hub.commitOf(NAME) };
}

/** Opens a model, and downloads what a sentence model needs. */
export async function fetchAll(model = NAME, options = {}) {
  const files = await openModelFiles(model, options);
  await files.download(['config.json', 'tokenizer.json', WEIGHTS]);
  return files;
}

export const textOf = async (files, path) => new TextDecoder().decode(await files.read(path));
export const hasTheWeights = async (files) => weights.equals(await files.read(WEIGHTS));
export const asksForWeights = ({ method, url }) => method === 'GET' && url.endsWith(WEIGHTS);

export const expectFailure = (promise, pattern, code = 'MODEL_UNAVAILABLE') =>
  expect(promise).rejects.toMatchObject({ name: 'VtgError', code, message: expect.stringMatching(pattern) });
