import { isAbsolute, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { printable } from '../../report/printable.js';
import { SUCRASE_OPTIONS } from './hooks.js';

/** A line of a user's file, from 1. */
interface Place {
  readonly file: string;
  readonly line: number;
}

const MOST_PLACES = 5;
const MOST_CHARACTERS = 160;

/** The text of the user's files that this process has imported, by their real paths. */
const userFiles = new Map<string, string>();

/** Lets {@link errorPlaces} point at these files. */
export function addUserFiles(files: ReadonlyMap<string, string>): void {
  for (const [file, text] of files) userFiles.set(file, text);
}

const linesOf = (file: string): string[] => userFiles.get(file)?.split('\n') ?? [];

/** The frames that lie in the user's files, innermost first. */
function inStack({ stack = '' }: Error): Place[] {
  const names = [...userFiles.keys()].flatMap((file) =>
    [pathToFileURL(file).href, file].map((name) => ({ file, name })),
  );
  return [...new Set(stack.split('\n'))].flatMap((frame) => {
    const { file, name } = names.find(({ name }) => frame.includes(`${name}:`)) ?? {};
    const line = Number.parseInt(frame.split(`${name}:`)[1], 10);
    return file !== undefined && line > 0 ? [{ file, line }] : [];
  });
}

/** Node does not say where a module's syntax is wrong, so the files are parsed again. */
async function ofSyntax({ name }: Error): Promise<Place[]> {
  if (name !== 'SyntaxError') return [];
  const { transform } = await import('sucrase');
  for (const [file, text] of userFiles) {
    try {
      if (!file.endsWith('.json')) transform(text, SUCRASE_OPTIONS);
    } catch (fault) {
      const { loc } = fault as { loc?: { line: number } };
      if (loc) return [{ file, line: loc.line }];
    }
  }
  return [];
}

/** What a method gave is checked once it has returned, so it is in no stack. The message names it: this is its start. */
function ofMethod({ name, message }: Error): Place[] {
  const [, method] = /\b(locate|loss)(?::| must)/.exec(message) ?? [];
  if (!method || !['RangeError', 'TypeError'].includes(name)) return [];
  const start = new RegExp(`^\\s*(?:(?:public|override|async)\\s+)*${method}\\s*[(=]`);
  const places = [...userFiles.keys()].flatMap((file) =>
    linesOf(file).flatMap((text, at) => (start.test(text) ? [{ file, line: at + 1 }] : [])),
  );
  return places.length === 1 ? places : [];
}

function shown({ file, line }: Place): string {
  const near = relative(process.cwd(), file);
  const name = near.startsWith('..') || isAbsolute(near) ? file : near;
  const code = (linesOf(file)[line - 1] ?? '').trim().replaceAll('\t', ' ');
  const cut = code.length > MOST_CHARACTERS ? `${code.slice(0, MOST_CHARACTERS)}…` : code;
  return `\n  at ${printable(name)}:${line}\n      ${printable(cut)}`;
}

/** The lines of the user's code that led to an error, to print after its message. It is empty if there are none. */
export async function errorPlaces(error: unknown): Promise<string> {
  if (userFiles.size === 0) return '';
  const causes = new Set<Error>();
  for (let cause = error; cause instanceof Error && !causes.has(cause); cause = cause.cause) causes.add(cause);
  for (const find of [inStack, ofSyntax, ofMethod]) {
    for (const cause of [...causes].reverse()) {
      const places = await find(cause);
      if (places.length > 0) return [...new Set(places.map(shown))].slice(0, MOST_PLACES).join('');
    }
  }
  return '';
}
