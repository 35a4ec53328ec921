import type { Options } from 'tsup';

/** The build that every package shares: ESM, CommonJS and declarations. */
export function library(entry: string[]): Options {
  return {
    entry,
    format: ['esm', 'cjs'],
    target: 'es2022',
    platform: 'neutral',
    external: [/^node:/],
    removeNodeProtocol: false,
    loader: { '.wasm': 'binary' },
    // Without splitting, each CommonJS entry would get its own copy of every class.
    splitting: true,
    dts: true,
    sourcemap: true,
    clean: true,
  };
}
