import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The TypeScript files that a relative import may mean, if no file has its very name. It uses nothing outside itself. */
export const typeScriptNames = (name: string): string[] =>
  /\.m?js$/.test(name) ? [name.replace(/js$/, 'ts')] : [`${name}.ts`, `${name}/index.ts`];

/** The relative path in an `import`, an `export from` or a `require`. */
const RELATIVE_MODULE = /\b(?:from|import|require)\s*\(?\s*["'`](\.\.?\/[^"'`\n]+)["'`]/g;
const CODE_FILE = /\.(?:[cm]?[jt]s|json)$/;

function isCodeFile(path: string): boolean {
  try {
    return CODE_FILE.test(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The text of a model's file and of those that it imports by a relative path, by their real paths. */
export function readModelFiles(model: string): Map<string, string> {
  const texts = new Map<string, string>();
  const files = new Set([realpathSync(model)]);
  for (const file of files) {
    // A checkout on another system may have other line ends.
    const text = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
    texts.set(file, text);
    for (const [, name] of text.matchAll(RELATIVE_MODULE)) {
      const path = [name, ...typeScriptNames(name)].map((one) => join(dirname(file), one)).find(isCodeFile);
      if (path !== undefined) files.add(realpathSync(path));
    }
  }
  return texts;
}
