import { modularLibrary } from '../../tsup.base.js';

export default modularLibrary(['src/index.ts', 'src/node.ts', 'src/internal.ts']);
