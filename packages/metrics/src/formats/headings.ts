import { VtgError } from '../error.js';

/** For each column, the headings that may name it: the best first. A worse one counts only where no better one is. */
export type Headings = Readonly<Record<string, readonly RegExp[]>>;

/** What a table's header says of one column. */
export interface Column {
  readonly name: string;
  readonly inMilliseconds?: boolean;
}

/** A heading of a time, which may end in its unit. */
const timed = (names: string): RegExp =>
  new RegExp(`^(?:${names})(?:(?:in)?(?:s|secs?|seconds?|(?<ms>ms|msecs?|millis|milliseconds?)))?$`);

const VIDEO = /^(?:video|vid|videoid|videoname)$/;
const FILE = [/^(?:video)?file(?:name)?$/, /^(?:video|file)?path$/];
const DURATION = [timed('video(?:duration|length)'), timed('duration|length')];

export const ANNOTATION_HEADINGS: Headings = {
  qid: [/^(?:qid|queryid)$/],
  id: [/^id$/],
  video: [VIDEO, ...FILE],
  group: [/^group$/],
  query: [/^(?:query|sentence|description)$/, /^(?:querytext|caption|question)$/, /^text$/, /^label$/],
  answer: [/^answer$/],
  start: [timed('start(?:time)?'), timed('starttimestamp|timestart|begin(?:time)?'), timed('onset|from')],
  end: [timed('end(?:time)?'), timed('endtimestamp|timeend|(?:stop|finish)(?:time|timestamp)?'), timed('offset|to')],
  duration: DURATION,
};

export const DURATION_HEADINGS: Headings = { video: [VIDEO, /^id$/, ...FILE], duration: DURATION };

const plain = (heading: string): string => heading.toLowerCase().replace(/[\s_()[\]-]/g, '');

/** Whether a row has a heading for each of these columns. */
export function namesAll(cells: readonly string[], headings: Headings, columns: readonly string[]): boolean {
  const names = cells.map(plain);
  return columns.every((column) => headings[column].some((pattern) => names.some((name) => pattern.test(name))));
}

/** The columns that a header names, by their place. Throws if two headings have an equal claim to one. */
export function readHeader(cells: readonly string[], headings: Headings, origin: string): Map<number, Column> {
  const names = cells.map(plain);
  const columns = new Map<number, Column>();
  for (const [name, patterns] of Object.entries(headings)) {
    const best = patterns.find((pattern) => names.some((heading) => pattern.test(heading)));
    if (!best) continue;
    const matching = [...names.keys()].filter((at) => best.test(names[at]));
    const inSeconds = matching.filter((at) => !best.exec(names[at])?.groups?.ms);
    const [at, rival] = inSeconds.length > 0 ? inSeconds : matching;
    if (rival !== undefined) throw new VtgError('BAD_INPUT', `${origin}: two columns give the ${name}.`);
    columns.set(at, { name, inMilliseconds: inSeconds.length === 0 });
  }
  return columns;
}
