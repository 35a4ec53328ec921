import { defineConfig } from 'vitest/config';

/** For Stryker: only the suites of the mutated folders, so that no other test takes the credit. */
export default defineConfig({
  test: { include: ['test/{spans,scores}/*.test.ts'], setupFiles: ['test/mutation.setup.ts'], testTimeout: 60_000 },
});
