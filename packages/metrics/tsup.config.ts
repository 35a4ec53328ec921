import { modularLibrary } from '../../tsup.base.js';

export default modularLibrary(['src/index.ts']);
