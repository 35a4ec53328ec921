import { library } from '../../tsup.base.js';

// @exodus/bytes has only ESM, so the CommonJS build holds its own copy.
export default {
  ...library(['src/index.ts', 'src/browser.ts', 'src/node.ts', 'src/cli.ts']),
  shims: true,
  noExternal: ['@exodus/bytes'],
};
