import { VtgError } from '../error.js';
import { quote } from './fields.js';
import { type Located, linesOf } from './text.js';

/** A string, or one of the words that Python writes for a number that JSON cannot hold. */
const STRING_OR_NON_FINITE = /"(?:[^"\\]|\\.)*"?|-?Infinity|NaN/g;
const STRING_OR_PUNCTUATION = /("(?:[^"\\]|\\.)*"?)(\s*:)?|[[\]{}]/g;

/** Whether text starts as JSON or JSON Lines does. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\{|\[\s*(?:[[\]{"\d]|$))/.test(text);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The keys of the outermost object as they are written, and whether every bracket is closed. */
function outline(json: string): { keys: string[]; closed: boolean } {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, string, colon] of json.matchAll(STRING_OR_PUNCTUATION)) {
    if (!string) depth += '[{'.includes(token) ? 1 : -1;
    else if (colon && depth === 1) keys.push(string);
  }
  return { keys, closed: depth <= 0 };
}

function parse(json: string, origin: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    // As strings, NaN and Infinity reach the schema, which names their field or has no use for it.
    const quoted = json.replace(STRING_OR_NON_FINITE, (token) => (token.startsWith('"') ? token : `"${token}"`));
    if (quoted !== json) return parse(quoted, origin);
    const fault = outline(json).closed ? 'not valid JSON' : 'the JSON is cut off';
    throw new VtgError('BAD_INPUT', `${origin}: ${fault} (${(cause as Error).message}).`, { cause });
  }
}

/** The records of JSON Lines or of one JSON array. Any other JSON document is a single record. */
export function jsonRecords(text: string, source: string): Located<unknown>[] {
  const lines = linesOf(text, source);
  const [first, second] = lines.map((line) => line.value);
  if (first.startsWith('{') && second && (first.endsWith('}') || second.startsWith('{'))) {
    return lines.map(({ value, origin }) => ({ value: parse(value, origin), origin }));
  }
  const origin = second ? source : lines[0].origin;
  const document = parse(text.trimEnd(), origin);
  if (!Array.isArray(document)) return [{ value: document, origin }];
  if (document.length === 0) throw new VtgError('BAD_INPUT', `${source}: the list is empty.`);
  return document.map((value, i) => ({ value, origin: `${source}, record ${i + 1}` }));
}

/** The entries of a document that is keyed by video. Throws on a repeated key, which `JSON.parse` would drop. */
export function entriesByVideo(
  document: object,
  text: string,
  source: string,
): (Located<unknown> & { video: string })[] {
  const seen = new Set<string>();
  for (const key of outline(text).keys) {
    if (seen.has(key)) throw new VtgError('BAD_INPUT', `${source}: video ${key} is listed twice.`);
    seen.add(key);
  }
  return Object.entries(document).map(([video, value]) => ({
    video,
    value,
    origin: `${source}, video ${quote(video)}`,
  }));
}
