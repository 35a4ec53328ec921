import { modularLibrary } from '../../tsup.base.js';

export default modularLibrary(['src/index.ts', 'src/internal.ts', 'src/node.ts', 'src/testing.ts']);
