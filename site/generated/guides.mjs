import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandsGuide } from './commands.mjs';
import { layersGuide } from './layers.mjs';

const NOTICE = '<!-- `pnpm docs:generate` writes this page from the code. Do not edit it. -->';

/** The guides that are made from the code, by their paths. They are committed, so that GitHub shows them too. */
export async function generateGuides(api) {
  const { createProgram } = await import('../../packages/pipeline/dist/cli.js');
  const file = (text) => `${NOTICE}\n\n${text}\n`;
  return { 'docs/commands.md': file(commandsGuide(createProgram())), 'docs/layers.md': file(layersGuide(api)) };
}

/** Says which of those guides differ from their files. */
export function staleGuides(root, generated) {
  const stored = (path) =>
    existsSync(join(root, path)) && readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');
  const stale = Object.keys(generated).filter((path) => stored(path) !== generated[path]);
  return stale.map((path) => `${path} is out of date. Run \`pnpm docs:generate\`, and commit it.`);
}
