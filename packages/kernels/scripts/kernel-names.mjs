// Writes src/runtime/kernel-names.ts from c/kernel-list.h. With `--check`, it fails if that file is stale.
import { readFileSync, writeFileSync } from 'node:fs';

const list = readFileSync(new URL('../c/kernel-list.h', import.meta.url), 'utf8');
const target = new URL('../src/runtime/kernel-names.ts', import.meta.url);

const lines = [...list.matchAll(/^LISTED\((\w+)\)/gm)].map(([, name]) => `  '${name}',\n`);
const text = `// Generated from c/kernel-list.h by \`pnpm build:wasm\`.
export const KERNELS = [
${lines.join('')}] as const;
`;

if (!process.argv.includes('--check')) writeFileSync(target, text);
else if (text !== readFileSync(target, 'utf8')) {
  console.error('kernel-names.ts is stale. Run `pnpm build:wasm` and commit the result.');
  process.exitCode = 1;
}
