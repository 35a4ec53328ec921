import { defineConfig } from 'vitest/config';

// These suites need built packages, Chromium and ffmpeg. If one is missing they fail; none is skipped.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['test/browser/*.test.ts', 'test/playground*.test.ts'],
    // Suites named `*.data.test.ts` read the real videos in `VTG_DATA`.
    exclude: process.env.VTG_DATA ? [] : ['**/*.data.test.ts'],
    // As in an app, Node loads the built packages by itself.
    server: { deps: { external: [/\/packages\/\w+\/dist\//] } },
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 120_000 } },
  },
});
