import { library } from '../../tsup.base.js';

const ENTRIES = ['src/index.ts', 'src/browser.ts', 'src/node.ts', 'src/internal.ts', 'src/cli.ts'];
const PLAYER = 'src/player.ts';

export default [
  // The command loads @vtg/library on demand. It is no peer, since it is built after this package.
  {
    ...library(ENTRIES),
    external: [/^node:/, '@vtg/library'],
    shims: true,
    dts: { entry: [...ENTRIES, PLAYER] },
    clean: ['!player.*'],
  },
  // A page loads it as one file, so it shares no chunk with the rest.
  { ...library([PLAYER]), splitting: false, dts: false, clean: false },
];
