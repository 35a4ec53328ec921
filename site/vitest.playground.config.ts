import { defineConfig } from 'vitest/config';

// These suites need built packages, Chromium and ffmpeg. If one is missing they fail; none is skipped.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ['test/browser/*.test.ts', 'test/playground*.test.ts'],
    // As in an app, Node loads the built packages by itself.
    server: { deps: { external: [/\/packages\/\w+\/dist\//] } },
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 120_000 } },
  },
});
