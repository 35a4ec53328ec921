import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { isNativeExpected } from './test/native-expected.js';
import { hasFfmpeg } from './test/report-left-out.js';

const native = isNativeExpected();

const source = (path: string) => fileURLToPath(new URL(`packages/${path}`, import.meta.url));

/** Imports a `.wasm` file as bytes, as the build does. Fixtures come the same way, so that a browser can read them. */
const filesAsBytes = {
  name: 'files-as-bytes',
  enforce: 'pre' as const,
  load: (id: string) =>
    /\.(wasm|safetensors)(\?import)?$/.test(id)
      ? `export default Uint8Array.from(atob('${readFileSync(id.split('?')[0], 'base64')}'), (c) => c.charCodeAt(0));`
      : null,
};

/** Suites named `*.data.test.ts` read the real data sets in `VTG_DATA`. */
const dataSuites = 'packages/*/test/**/*.data.test.ts';

/** Suites named `*.ffmpeg.*` need ffmpeg on the PATH. */
const ffmpegSuites = 'packages/*/test/**/*.ffmpeg.*';

/** Suites named `*.backends.test.ts` run once on each backend, and those named `*.webgpu.test.ts` on WebGPU only. */
const backendSuites = 'packages/*/test/**/*.backends.test.ts';
const webgpuSuites = 'packages/*/test/**/*.webgpu.test.ts';

const aliases = [
  { find: /^@vtg\/(\w+)$/, replacement: source('$1/src/index.ts') },
  { find: /^@vtg\/(\w+)\/(\w+)$/, replacement: source('$1/src/$2.ts') },
];

export const browserAliases = [
  { find: /^@vtg\/kernels$/, replacement: source('kernels/src/browser.ts') },
  { find: /^@vtg\/kernels\/webgpu$/, replacement: source('kernels/src/webgpu-browser.ts') },
  ...aliases,
];

export function onBackend(backend: string, test = {}, alias = aliases) {
  return {
    plugins: [filesAsBytes],
    resolve: { alias },
    test: {
      name: backend,
      include: backend === 'webgpu' ? [backendSuites, webgpuSuites] : [backendSuites],
      provide: { backend, native },
      setupFiles: ['test/use-backend.ts'],
      testTimeout: 300_000,
      ...test,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: ['test/report-left-out.ts'],
    projects: [
      {
        plugins: [filesAsBytes],
        resolve: { alias: aliases },
        test: {
          name: 'unit',
          include: ['packages/*/test/**/*.test.ts'],
          exclude: [
            backendSuites,
            webgpuSuites,
            ...(process.env.VTG_DATA ? [] : [dataSuites]),
            ...(hasFfmpeg() ? [] : [ffmpegSuites]),
          ],
          setupFiles: ['test/seed-properties.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      ...['cpu', 'wasm', 'fast', 'fast-wasm'].map((backend) => onBackend(backend)),
    ],
  },
});
