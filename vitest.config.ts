import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(`packages/${path}`, import.meta.url));

/** Imports a `.wasm` file as bytes, as the build does. */
const wasmAsBytes = {
  name: 'wasm-as-bytes',
  enforce: 'pre' as const,
  load: (id: string) =>
    id.endsWith('.wasm') ? `export default Buffer.from('${readFileSync(id, 'base64')}', 'base64');` : null,
};

/** Suites named `*.data.test.ts` read the real data sets in `VTG_DATA`. */
const dataSuites = 'packages/*/test/**/*.data.test.ts';

/** Suites named `*.backends.test.ts` run once on each of these. */
const backends = ['cpu', 'wasm', 'fast'];
const backendSuites = 'packages/*/test/**/*.backends.test.ts';

export default defineConfig({
  plugins: [wasmAsBytes],
  resolve: {
    alias: [
      { find: /^@vtg\/(\w+)$/, replacement: source('$1/src/index.ts') },
      { find: /^@vtg\/(\w+)\/(\w+)$/, replacement: source('$1/src/$2.ts') },
    ],
  },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: ['test/seed-properties.ts'],
    globalSetup: ['test/report-left-out.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['packages/*/test/**/*.test.ts'],
          exclude: process.env.VTG_DATA ? [backendSuites] : [backendSuites, dataSuites],
        },
      },
      ...backends.map((name) => ({
        extends: true as const,
        test: { name, include: [backendSuites], env: { VTG_TEST_BACKEND: name }, setupFiles: ['test/use-backend.ts'] },
      })),
    ],
  },
});
