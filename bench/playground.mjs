// Times the playground from a first visit to its first result, in Chromium, through a link of a given speed.
//   pnpm docs:build && node bench/playground.mjs [--megabits 10] [--latency 50] [--folder site/dist/playground]
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright';

const { megabits, latency, folder } = parseArgs({
  options: {
    megabits: { type: 'string', default: '10' },
    latency: { type: 'string', default: '50' },
    folder: { type: 'string', default: join(import.meta.dirname, '../site/dist/playground') },
  },
}).values;
const VISITS = 5;
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.mp4': 'video/mp4' };

// Files take turns on the link, and are not compressed. The browser's own throttle would not hold back a worker.
let [link, sent] = [Promise.resolve(), 0];
const server = createServer(async (request, response) => {
  const path = join(folder, new URL(request.url, 'http://localhost').pathname);
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes) return response.writeHead(404).end();
  await sleep(Number(latency));
  link = link.then(() => sleep((8 * bytes.length) / (1000 * megabits)));
  await link;
  sent += bytes.length;
  response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(bytes);
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

const browser = await chromium.launch({ executablePath: process.env.VTG_CHROMIUM ?? '/usr/bin/chromium' });
const seconds = [];
for (let visit = 0; visit < VISITS; visit++) {
  const page = await browser.newPage();
  const began = performance.now();
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`, { waitUntil: 'commit' });
  await page.getByText('One moment matches').waitFor();
  seconds.push((performance.now() - began) / 1000);
  await page.close();
}
await browser.close();
server.close();

const median = seconds.toSorted((a, b) => a - b)[VISITS >> 1];
console.log(
  `First result after ${median.toFixed(1)} s (median of ${VISITS}), and ${(sent / VISITS / 1e6).toFixed(1)} MB a visit.`,
);
