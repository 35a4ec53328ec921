import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';

/** Its vectors are one-hot, over the tokens [CLS], [SEP], [UNK], opens, door and book. It takes 16 of them. */
export const TOY = join(import.meta.dirname, 'fixtures/text-model');

/** Other weights, which pool by the maximum themselves. */
export const MAX_POOLED = { 'onnx/model.onnx': readFileSync(join(TOY, 'max-pooled.onnx')) };

/** A copy of the toy model, with these files added or replaced. */
export function toyWith(files = {}) {
  const folder = folderWith(files);
  cpSync(TOY, folder, { recursive: true, force: false });
  return folder;
}

export const unit = (...values) => values.map((value) => value / Math.hypot(...values));

/** Points `HF_ENDPOINT` at a local hub that has `folder` as `name`, for one test. Gives the requests as they come. */
export async function serveHub(name, folder) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const file = request.url.split(`/${name}/resolve/main/`)[1];
    if (file && existsSync(join(folder, file))) response.end(readFileSync(join(folder, file)));
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return requests;
}
