import type { Options } from 'tsup';

/** Dependencies that cannot be required before Node 20.19. The CommonJS build holds a copy of them. */
const ESM_ONLY = ['@exodus/bytes', 'eld', 'p-limit', 'p-memoize'];

/** The build that every package shares: ESM, CommonJS and declarations. */
export function library(entry: string[]): Options {
  return {
    entry,
    format: ['esm', 'cjs'],
    target: 'es2022',
    platform: 'neutral',
    external: [/^node:/],
    // A dependency's wasm file is built in too, since a browser would not find it.
    noExternal: [...ESM_ONLY, /\.wasm$/],
    esbuildOptions(options, { format }) {
      if (format === 'esm') options.external = [...(options.external ?? []), ...ESM_ONLY];
    },
    removeNodeProtocol: false,
    loader: { '.wasm': 'binary' },
    // Without splitting, each CommonJS entry would get its own copy of every class.
    splitting: true,
    dts: true,
    sourcemap: true,
    clean: true,
  };
}

/**
 * The same, but its ESM keeps one file for each source file. A bundler drops unused files whole, while in one big file
 * it must keep every schema and import that might have an effect.
 */
export function modularLibrary(entry: string[]): Options {
  return {
    ...library(entry),
    esbuildOptions(options, { format }) {
      if (format === 'esm') Object.assign(options, { entryPoints: ['src/**/*.ts'], bundle: false, external: [] });
    },
  };
}
