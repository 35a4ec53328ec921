import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { env } from '@huggingface/transformers';
import { afterEach, expect, test, vi } from 'vitest';
import { findModel } from '../src/encoders/browser/find-model.js';
import { lendBlobs } from '../src/encoders/browser/lend.js';
import { findModel as findOnDisk } from '../src/encoders/node/model-folder.js';
import { clipWith, TINY_CLIP } from './tiny-clip.js';
import { serveHub, TOY, toyWith } from './toy-text-model.js';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const PATH = '/owner/model/resolve/main';

async function serve(folder) {
  const requests = await serveHub('owner/model', folder);
  const hub = process.env.HF_ENDPOINT;
  vi.stubGlobal('location', { origin: hub });
  return { hub, files: () => requests.map(({ url }) => url.slice(PATH.length + 1)) };
}

test('a name, a URL and a path from the origin give the ID that Node gives', async () => {
  const external = { model_type: 'bert', 'transformers.js_config': { use_external_data_format: { 'model.onnx': 2 } } };
  for (const folder of [
    TINY_CLIP,
    TOY,
    toyWith({ '1_Pooling/config.json': '{"pooling_mode":"cls"}' }),
    toyWith({ 'config.json': JSON.stringify(external), 'onnx/model.onnx_data': 'a', 'onnx/model.onnx_data_1': 'b' }),
  ]) {
    const { hub } = await serve(folder);
    const { id, loadFrames } = await findOnDisk(folder, {});
    for (const model of ['owner/model', `${hub}${PATH}/`, PATH, `.${PATH}`]) {
      const found = await findModel(model, { hub });
      expect([found.id, typeof found.loadFrames]).toEqual([id, typeof loadFrames]);
    }
  }
});

test('CLIP is identified without its vision tower, whose absence is named when it is needed', async () => {
  const { files } = await serve(clipWith({}, ['onnx/vision_model.onnx']));
  const found = await findModel(PATH);
  expect(files().filter((file) => file.endsWith('.onnx'))).toEqual(['onnx/text_model.onnx']);
  await expect(found.loadFrames()).rejects.toThrow(`${PATH}: it has no onnx/vision_model.onnx`);
});

test("an app's page is not taken for a file, and a refusal is not taken for an absence", async () => {
  await serve(TOY);
  const { id } = await findOnDisk(TOY, {});
  const answerAbsent = (answer) =>
    vi.spyOn(env, 'fetch').mockImplementation((url) => fetch(url).then((got) => (got.ok ? got : answer())));
  answerAbsent(() => new Response('<!doctype html>', { headers: { 'content-type': 'text/html' } }));
  expect((await findModel(PATH)).id).toBe(id);
  await expect(findModel('/elsewhere')).rejects.toThrow('/elsewhere: a model needs a config.json');
  answerAbsent(() => new Response('', { status: 500 }));
  await expect(findModel(PATH)).rejects.toThrow(/1_Pooling\/config.json could not be had from .* \(status 500\)/);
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
