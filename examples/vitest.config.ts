import { defineConfig } from 'vitest/config';
import { browserProjects } from '../test/browser-projects.js';

// Each example runs in a process of its own, on the built packages. The tests also need ffmpeg, both browsers and PyTorch.
export default defineConfig({
  root: import.meta.dirname,
  test: {
    projects: browserProjects(
      {
        root: import.meta.dirname,
        include: ['test/*.test.ts'],
        fileParallelism: false,
        testTimeout: 300_000,
        hookTimeout: 300_000,
        expect: { poll: { timeout: 60_000 } },
      },
      // On a busy machine, Firefox's player sometimes stays blank after a seek.
      { include: ['test/search-server.test.ts'], retry: 1 },
    ),
  },
});
