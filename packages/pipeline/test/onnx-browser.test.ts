import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { env } from '@huggingface/transformers';
import { fetchModelFiles } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { expect, test } from 'vitest';
import { browserHost } from '../src/onnx/browser.js';
import { lendBlobs } from '../src/onnx/lend.js';
import { nodeHost } from '../src/onnx/node.js';
import { serveHub } from './serve-hub.js';
import { TOY, toyWith } from './toy-text-model.js';

test('a browser hashes a graph and its weights as Node does', async () => {
  const folder = toyWith({ 'onnx/model.onnx_data': 'a' });
  const hub = await serveHub({ 'owner/model': folder });
  const paths = ['onnx/model.onnx', 'onnx/model.onnx_data'];
  expect(await browserHost.hash(await fetchModelFiles('owner/model', { hub: hub.url }), 'é', paths)).toBe(
    await nodeHost().hash(await openModelFiles(folder), 'é', paths),
  );
});

test("lending files puts transformers.js's settings back at the first read, or after a failure", async () => {
  const before = { ...env };
  const bytes = readFileSync(join(TOY, 'onnx/model.onnx'));
  const blobs = new Map([['onnx/model.onnx', new Blob([bytes])]]);
  const read = async (location) => {
    const response = await env.customCache.match(`${location}/onnx/model.onnx`);
    expect({ ...env }).toEqual(before);
    return Buffer.from(await response.arrayBuffer());
  };
  expect(await Promise.all([lendBlobs(blobs, read), lendBlobs(blobs, read)])).toEqual([bytes, bytes]);
  await expect(lendBlobs(blobs, () => Promise.reject(new Error('no')))).rejects.toThrow('no');
  expect({ ...env }).toEqual(before);
});
