import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['site/test/docs*.test.ts'],
    // Node itself loads the programs and the built packages, as it would in an app.
    server: { deps: { external: [/\/dist\//, /\/vtg-test-/] } },
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});
