import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { browserAliases, maxWorkers, onBackend } from './vitest.config.js';

// The suites that need more than Node: a WebGPU adapter, and Chromium. If one is missing they fail; none is skipped.

const launchOptions = {
  executablePath: process.env.VTG_CHROMIUM ?? '/usr/bin/chromium',
  args: ['--enable-unsafe-webgpu'],
};

function inChromium(backend: string, exclude: string[] = []) {
  const browser = {
    enabled: true,
    headless: true,
    screenshotFailures: false,
    provider: playwright({ launchOptions }),
    instances: [{ browser: 'chromium' as const, name: `${backend}-chromium` }],
  };
  return {
    ...onBackend(backend, { name: `${backend}-browser`, browser, exclude }, browserAliases),
    // Found only once a page is running, these would make it reload.
    optimizeDeps: {
      include: [
        '@tensorflow/tfjs-backend-wasm',
        '@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm.js',
        '@tensorflow/tfjs-backend-webgpu',
      ],
    },
  };
}

const readsFiles = '**/finder.*';

/**
 * These take many minutes on Chromium's software adapter, which compiles shaders slowly. They run on Dawn, and the Vite app
 * of the install check runs F2G and HERO on Chromium's.
 */
const slowToCompile =
  '**/{laws,f2g,perception,evidence,hero,moment-detr,capture,pytorch,model,encoders,llama,language,vlm,whisper,recompute,weight-types,fused,queue}.*';

export default defineConfig({
  test: {
    maxWorkers,
    projects: [
      onBackend('webgpu', { name: 'webgpu-dawn' }),
      inChromium('webgpu', [readsFiles, ...(process.env.VTG_CHROMIUM_ALL ? [] : [slowToCompile])]),
      inChromium('fast', ['**/*.slow.*']),
    ],
  },
});
