import { defineConfig } from 'vitest/config';
import { browserProjects } from '../test/browser-projects.js';

// These suites need built packages and a built site, Chromium, Firefox and ffmpeg. If one is missing they fail; none is skipped.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    globalSetup: ['test/browser/builds-folder.ts'],
    projects: browserProjects(
      {
        root: import.meta.dirname,
        include: ['test/browser/*.test.ts', 'test/playground*.test.ts', 'test/pages*.test.ts'],
        // As in an app, Node loads the built packages by itself.
        server: { deps: { external: [/\/packages\/\w+\/dist\//] } },
        fileParallelism: false,
        testTimeout: 600_000,
        hookTimeout: 600_000,
        expect: { poll: { timeout: 120_000 } },
      },
      {
        // These would only repeat the checks of the built files, and long computations.
        exclude: ['test/pages*.test.ts', 'test/playground-{siglip,train}.test.ts'],
        testTimeout: 130_000,
      },
    ),
  },
});
