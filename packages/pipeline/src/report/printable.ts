/** Characters that a terminal acts on, or that reorder or break a line: C0 and C1 controls, direction marks, separators. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Makes users' text safe to print on one line: control and direction characters become visible escapes. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

/** The same for text whose line feeds are ours. */
export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** `JSON.stringify` that is safe to print. It parses to the same value, since JSON reads those escapes. */
export function printableJson(value: unknown, indent?: number): string {
  // A line feed in a string is already escaped, so those that remain are the indentation's.
  return printableLines(JSON.stringify(value, null, indent));
}

/** Where warnings go if the caller gives no `onWarning`. They may quote a file or its name. */
export function warnOnConsole(message: string): void {
  console.warn(printable(message));
}
