// Run in the built Vite app: its moments in Chromium, and the command's on Dawn, must be those of the native kernels.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { preview } from 'vite';

const TOLERANCE = 1e-3;
const DESCRIPTIONS = { wasm: /^wasm relaxed SIMD kernels/, webgpu: /^WebGPU on/ };

const windowsIn = (lines) => lines.match(/.+/g).map((line) => JSON.parse(line).pred_relevant_windows);

function expectSameAsNative(label, model, windows) {
  const native = windowsIn(readFileSync(`public/${model}/predictions.jsonl`, 'utf8'));
  const [found, wanted] = [windows.flat(2), native.flat(2)];
  const gap = Math.max(...wanted.map((value, at) => Math.abs(value - found[at])));
  assert.ok(found.length === wanted.length && gap <= TOLERANCE, `${label}: ${JSON.stringify({ windows, native })}`);
  console.log(`${model} on ${label}: ${windows.flat().length} moments, within ${gap.toExponential(1)}`);
}

async function visit(browser, url) {
  const page = await browser.newPage();
  page.on('pageerror', console.error);
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(url);
  const result = JSON.parse(await page.locator('output:not(:empty)').textContent({ timeout: 300_000 }));
  await page.close();
  assert.ifError(result.error);
  assert.deepEqual([...origins], [new URL(url).origin], 'All code must come from the app.');
  return result;
}

const server = await preview({ logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } });
const executablePath = process.env.VTG_CHROMIUM ?? '/usr/bin/chromium';
const browser = await chromium.launch({ executablePath, args: ['--enable-unsafe-webgpu'] });
try {
  for (const model of ['f2g', 'hero']) {
    for (const [backend, expected] of Object.entries(DESCRIPTIONS)) {
      const url = `${server.resolvedUrls.local[0]}?${new URLSearchParams({ backend, model })}`;
      const { description, windows, refusal, found, withoutOnnx } = await visit(browser, url);
      assert.match(description, expected);
      assert.match(refusal, /a browser has no paths/);
      assert.equal(found.length, 1);
      assert.match(withoutOnnx, /npm install .*@huggingface\/transformers/);
      expectSameAsNative(`${backend} in Chromium`, model, windows);
    }
  }
} finally {
  await browser.close();
  await server.close();
}

const predict = 'predict run --queries test.jsonl --features features --text glove.txt --top 3 --backend webgpu';
const options = { cwd: 'public/f2g', encoding: 'utf8', timeout: 300_000 };
const lines = execFileSync('../../node_modules/.bin/vtg', predict.split(' '), options);
expectSameAsNative('webgpu in Node', 'f2g', windowsIn(lines));
