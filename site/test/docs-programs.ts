import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import ts from 'typescript';
import { ENTRIES, GUIDES, PATHS, ROOT } from '../entries.mjs';
import { completeExample } from '../examples.mjs';

export interface Program {
  /** Its file and line. */
  readonly place: string;
  readonly code: string;
  readonly language: string;
}

const LANGUAGES = { js: 'js', mjs: 'js', javascript: 'js', ts: 'ts', typescript: 'ts' };

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');

/** The JavaScript and TypeScript blocks of the README and the guides. */
export function guidePrograms(): Program[] {
  return ['README.md', ...GUIDES].flatMap((path) =>
    new MarkdownIt().parse(read(path), {}).flatMap(({ type, info, content, map }) => {
      const language = type === 'fence' && LANGUAGES[info.split(' ')[0]];
      return language ? [{ place: `${path}:${map[0] + 1}`, code: content, language }] : [];
    }),
  );
}

/** The `@example` blocks of the doc comments, completed. */
export async function examplePrograms(): Promise<Program[]> {
  const exported = {};
  for (const { name } of ENTRIES) exported[name] = Object.keys(await import(name));
  const sources = readdirSync(join(ROOT, 'packages')).flatMap((folder) =>
    ts.sys.readDirectory(join(ROOT, 'packages', folder, 'src'), ['.ts']),
  );
  return sources.flatMap((path) => {
    const text = readFileSync(path, 'utf8');
    return [...text.matchAll(/\* @example\n(.*?)\n *\*(?:\/| @)/gs)].map(({ 1: lines, index }) => ({
      place: `${path.slice(ROOT.length)}:${text.slice(0, index).split('\n').length}`,
      code: completeExample(lines.replace(/^ *\* ?(```\w*)?/gm, ''), exported),
      language: 'ts',
    }));
  });
}

/** Gives a function that lists the type errors of any of these files. The packages' types come from their sources. */
export function typeChecker(files: string[]): (file: string) => string[] {
  const { options } = ts.convertCompilerOptionsFromJson(JSON.parse(read('tsconfig.base.json')).compilerOptions, ROOT);
  const lenient = { noImplicitAny: false, noImplicitOverride: false, noUnusedLocals: false, noUnusedParameters: false };
  const program = ts.createProgram(files, { ...options, ...lenient, allowJs: true, checkJs: true, paths: PATHS });
  return (file) => {
    const source = program.getSourceFile(file);
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
      ({ start, messageText }) =>
        `line ${source.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
    );
  };
}

/** JavaScript for Node, in which each claim such as `x.shape; // [2, 9]` is asserted. */
export function runnable(code: string): string {
  const asserting = code.replace(/^(.*\.shape); \/\/ (\[[\d, ]*\]).*$/gm, 'assertShape($1, $2);');
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext, verbatimModuleSyntax: true };
  return `import { deepEqual as assertShape } from 'node:assert';${ts.transpile(asserting, compilerOptions)}`;
}
