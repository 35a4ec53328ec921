import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { isNativeExpected } from './test/native-expected.js';
import { hasPostgres } from './test/postgres.mjs';
import { hasFfmpeg } from './test/requirements.js';

const native = isNativeExpected();

const source = (path: string) => fileURLToPath(new URL(`packages/${path}`, import.meta.url));

/** Imports a `.wasm` file as bytes, as the build does. Fixtures come the same way, so that a browser can read them. */
const filesAsBytes = {
  name: 'files-as-bytes',
  enforce: 'pre' as const,
  // Node would be left to import tfjs's by itself.
  config: () => ({ test: { server: { deps: { inline: [/\.wasm$/] } } } }),
  load: (id: string) =>
    /\.(wasm|safetensors)(\?import)?$/.test(id)
      ? `export default Uint8Array.from(atob('${readFileSync(id.split('?')[0], 'base64')}'), (c) => c.charCodeAt(0));`
      : null,
};

const named = (mark: string) => `packages/*/test/**/*.${mark}.{,*.}test.ts`;

// A suite's name says what it needs. docs/contributing.md has the rules.
const allSuites = ['packages/*/test/**/*.test.ts', 'test/*.test.ts'];
const backendSuites = 'packages/*/test/**/*.backends.test.ts';
const webgpuSuites = 'packages/*/test/**/*.webgpu.test.ts';
const kernelSuites = 'packages/kernels/test/**/*.test.ts';
const librarySuites = 'packages/library/test/**/*.test.ts';
const [dataSuites, ffmpegSuites, slowSuites] = ['data', 'ffmpeg', 'slow'].map(named);

const aliases = [
  { find: /^@vtg\/(\w+)$/, replacement: source('$1/src/index.ts') },
  { find: /^@vtg\/(\w+)\/(\w+)$/, replacement: source('$1/src/$2.ts') },
];

const nodeAliases = [{ find: /^@tensorflow\/tfjs$/, replacement: source('../test/require-tfjs.cjs') }, ...aliases];
const server = { deps: { external: [/require-tfjs/] } };

export const browserAliases = [
  { find: /^@vtg\/kernels$/, replacement: source('kernels/src/browser.ts') },
  { find: /^@vtg\/kernels\/webgpu$/, replacement: source('kernels/src/webgpu-browser.ts') },
  ...aliases,
];

export function onBackend(backend: string, test = {}, alias = nodeAliases) {
  return {
    plugins: [filesAsBytes],
    resolve: { alias },
    test: {
      name: backend,
      include: backend === 'webgpu' ? [backendSuites, webgpuSuites] : [backendSuites],
      provide: { backend, native },
      server,
      setupFiles: ['test/use-backend.ts'],
      testTimeout: 300_000,
      hookTimeout: 300_000,
      ...test,
    },
  };
}

/** These suites share a backend and change nothing global, so they also share a process, which loads tfjs once. */
const inNode = (backend: string, test = {}) => onBackend(backend, { isolate: false, ...test });

/** The suites that run once, each in a process of its own. */
function unit(include: string[], exclude: string[] = []) {
  return {
    plugins: [filesAsBytes],
    resolve: { alias: nodeAliases },
    test: {
      name: 'unit',
      include,
      exclude: [backendSuites, webgpuSuites, ...exclude],
      server,
      setupFiles: ['test/seed-properties.ts'],
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
}

const otherBackends = ['cpu', 'wasm', 'fast-wasm'].map((backend) => inNode(backend));

/** The projects of each step of `.ci/run`, which `--mode` chooses. */
const STEPS = {
  quick: [
    unit(allSuites, [dataSuites, ffmpegSuites, kernelSuites, librarySuites, slowSuites]),
    inNode('fast', { exclude: [slowSuites] }),
  ],
  kernels: [unit([kernelSuites], [dataSuites, ffmpegSuites])],
  // The suites of the wasm threads and of the build script run none of the addon's C.
  sanitizers: [unit([kernelSuites], [dataSuites, ffmpegSuites, '**/{threads,build-native}*'])],
  slow: [
    unit([slowSuites], [dataSuites, ffmpegSuites, kernelSuites]),
    inNode('fast', { include: [named('slow.backends')] }),
  ],
  backends: otherBackends,
  media: [unit([ffmpegSuites], [dataSuites])],
  library: [unit([librarySuites])],
  data: [unit([dataSuites])],
};

/** With no mode, vitest finds every suite that this machine can run, so that any file can be named. */
function everySuite() {
  const lacking = [...(process.env.VTG_DATA ? [] : [dataSuites]), ...(hasFfmpeg() ? [] : [ffmpegSuites])];
  if (!(hasFfmpeg() && hasPostgres())) lacking.push(librarySuites);
  return [unit(allSuites, lacking), inNode('fast'), ...otherBackends];
}

/** By default vitest leaves a core idle, which is half of a small machine. */
export const maxWorkers = availableParallelism();

export default defineConfig(({ mode }) => {
  if (mode !== 'test' && !(mode in STEPS)) throw new Error(`The modes are ${Object.keys(STEPS).join(', ')}.`);
  return { test: { maxWorkers, globalSetup: ['test/requirements.ts'], projects: STEPS[mode] ?? everySuite() } };
});
