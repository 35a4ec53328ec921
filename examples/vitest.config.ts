import { defineConfig } from 'vitest/config';

// Each example runs in a process of its own, on the built packages. The tests also need ffmpeg, Chromium and PyTorch.
export default defineConfig({
  root: import.meta.dirname,
  test: { include: ['test/*.test.ts'], fileParallelism: false, testTimeout: 300_000, hookTimeout: 300_000 },
});
