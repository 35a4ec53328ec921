import { library } from '../../tsup.base.js';

// The shim gives the CommonJS build an `import.meta.url`, by which it finds the addon.
export default {
  ...library(['src/index.ts', 'src/browser.ts', 'src/webgpu.ts', 'src/webgpu-browser.ts']),
  shims: true,
};
