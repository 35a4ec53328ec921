import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openModelFiles } from '@vtg/models/node';
import { afterAll, expect } from 'vitest';
import { startHub } from '../../../test/mock-hub.js';
import { ISOLATION_HEADERS } from '../../isolation.mjs';
import { buildPlayground } from '../../playground/build.mjs';
import { browse } from './browse.js';
import { buildOnce } from './build-once.js';

export const MARKUP = '<img src=x onerror=alert(1)>';

/** The files with an encoder's settings. Each model has some of them. */
const SETTINGS = [
  'preprocessor_config.json',
  'modules.json',
  'sentence_bert_config.json',
  'config_sentence_transformers.json',
  '1_Pooling/config.json',
];

/** Runs first in a worker. A message then ends each wait of a few seconds at once, and no longer one. */
function skippableWaits() {
  const [set, clear, waits] = [setTimeout, clearTimeout, new Map()];
  globalThis.setTimeout = (end, milliseconds, ...rest) => {
    const timer = set(end, milliseconds, ...rest);
    if (milliseconds >= 500 && milliseconds <= 10_000) waits.set(timer, end);
    return timer;
  };
  globalThis.clearTimeout = (timer) => {
    waits.delete(timer);
    clear(timer);
  };
  globalThis.skips = new BroadcastChannel('skip');
  globalThis.skips.onmessage = () => {
    for (const [timer, end] of [...waits]) {
      globalThis.clearTimeout(timer);
      end();
    }
  };
}

/** Opens the built playground. Its requests to the hub are led to a mock, which `publish` gives a real model. */
export async function openPlayground() {
  const hub = await startHub({}, { kind: 'mirror' });
  afterAll(hub.stop);
  const outDir = await buildOnce('playground', buildPlayground);
  for (const name of readdirSync(join(outDir, 'assets')).filter((name) => name.endsWith('.js'))) {
    const path = join(outDir, 'assets', name);
    const code = readFileSync(path, 'utf8');
    if (code.includes('https://huggingface.co'))
      writeFileSync(path, `(${skippableWaits})();${code.replaceAll('https://huggingface.co', hub.url)}`);
  }
  const { url, newPage, foreign, setHeaders } = await browse(outDir);
  setHeaders(ISOLATION_HEADERS);
  const { page, requests, errors } = await newPage();
  const panel = page.locator('[role=tabpanel]:not([hidden])');
  const text = () => panel.innerText();

  async function publish(model) {
    const files = await openModelFiles(model);
    const paths = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'model.safetensors'];
    for (const path of SETTINGS) if (await files.has(path)) paths.push(path);
    await files.download(paths);
    const [name, revision = 'main'] = model.split('@');
    const contents = Object.fromEntries(paths.map((path) => [path, readFileSync(files.locate(path))]));
    for (const one of new Set([revision, 'main'])) hub.publish(name, contents, { revision: one });
  }

  async function send(query) {
    await panel.getByLabel('Describe a moment').fill(query);
    await page.keyboard.press('Enter');
  }

  return {
    page,
    url,
    outDir,
    hub,
    requests,
    errors,
    foreign,
    publish,
    send,
    /** Waits until the open tab shows these words. */
    shows: (words) => expect.poll(text).toContain(words),
    text,
    press: (name) => panel.getByRole('button', { name }).click(),
    moments: () => panel.locator('.moments li').allInnerTexts(),
    choose: (kind, name, contents) =>
      panel
        .locator('[type=file]')
        .nth(kind === 'video' ? 0 : 1)
        .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) }),
    async ask(query) {
      await send(query);
      await expect.poll(text).toContain(`“${query}”`);
    },
    skipWaits: () => page.evaluate(() => new BroadcastChannel('skip').postMessage(null)),
  };
}
