import { modularLibrary } from '../../tsup.base.js';

// @exodus/bytes has only ESM, so the CommonJS build holds its own copy.
export default { ...modularLibrary(['src/index.ts']), noExternal: ['@exodus/bytes'] };
