import seedrandom from 'seedrandom';

/** No input grows past this. It is enough for quadratic work to pass the limit on time. */
export const MOST_BYTES = 2 ** 18;

/** Seeded choices. */
export class Random {
  private readonly next: () => number;

  constructor(seed: string) {
    this.next = seedrandom.alea(seed);
  }

  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}

/** What mutations draw on. Inputs are "binary strings", with one character for each byte. */
export interface Material {
  readonly random: Random;
  readonly corpus: readonly string[];
  /** Pieces of the format's grammar. */
  readonly pieces: readonly string[];
}

/** The UTF-8 bytes of a text, as a binary string. */
export const utf8 = (text: string): string => Buffer.from(text).toString('latin1');

const NUMBERS = [
  ...'0 1 2 -1 -0 0.5 59 60 255 1000 65536 2147483648 4294967296 9007199254740993 007 1,5 1,000 1. .5 0x10'.split(' '),
  ...'1e20 1e21 1e308 1.7e308 -1e308 1e999 1e-7 5e-324 NaN Infinity -Infinity 1:02 99:99:99'.split(' '),
  '9'.repeat(25),
  '9'.repeat(400),
];
const VALUES = 'null true "" "x" "7" [] [[]] {} [null] [1,2] [[1,2]] [[2,1,0]] {"a":{}} "__proto__" "\\ud800"'.split(
  ' ',
);
const MARKS = [
  ...[...' \t\n\r\0"\'\\,;:.-[]{}()<>&#\uFEFF\u00A0\u2028\u202E\u009Bİ秒😀'].map(utf8),
  ...['\r\n', '\n\n', '\xFF\xFE', '\xFE\xFF', '\xE9', '__proto__', 'constructor', 'toString'],
];

type Mutation = (input: string, material: Material) => string;

/** Replaces a random stretch of at most `longest` bytes. */
const atStretch =
  (longest: number, replace: (stretch: string, material: Material) => string): Mutation =>
  (input, material) => {
    const start = material.random.below(input.length + 1);
    const end = start + material.random.below(longest + 1);
    return input.slice(0, start) + replace(input.slice(start, end), material) + input.slice(end);
  };

/** Replaces the first match after a random place, which keeps the grammar around it whole. */
const atMatch =
  (pattern: RegExp, replace: (match: string, material: Material) => string): Mutation =>
  (input, material) => {
    const start = material.random.below(input.length + 1);
    return input.slice(0, start) + input.slice(start).replace(pattern, (match) => replace(match, material));
  };

const anyPiece = (_: string, { random, pieces }: Material): string => random.pick(random.oneIn(3) ? MARKS : pieces);
const anyNumber = (_: string, { random }: Material): string =>
  random.oneIn(3) ? String(random.below(100)) : random.pick(NUMBERS);

function borrowed(_: string, { random, corpus }: Material): string {
  const other = random.pick(corpus);
  const start = random.below(other.length);
  return other.slice(start, start + random.below(200));
}

const LINE = /(?<=\n).*\n/;
const JSON_VALUE = /(?<=[:,[] ?)(?:"[^"]{0,80}"|\[[^[\]]{0,80}\]|[\d.]+)/;

const MUTATIONS: Mutation[] = [
  atStretch(1, (_, { random }) => String.fromCharCode(random.below(256))),
  atStretch(24, () => ''),
  atStretch(60, (stretch) => stretch + stretch),
  atStretch(0, anyPiece),
  atStretch(6, anyPiece),
  atStretch(40, borrowed),
  atMatch(/\d+(?:\.\d+)?/, anyNumber),
  atMatch(/\d+/, anyNumber),
  atMatch(/\b\w+/, anyPiece),
  atMatch(JSON_VALUE, (_, { random }) => random.pick(VALUES)),
  atMatch(LINE, (line, { random }) => line.repeat(random.below(3))),
  (input, { random }) => input.slice(0, random.below(input.length + 1)),
];

/** Many copies of a piece. Sometimes each copy has numbers of its own, so that it is no duplicate. */
function repeated(piece: string, { random }: Material): string {
  const count = Math.floor((0.6 * MOST_BYTES) / (piece.length + 1) / (1 + random.below(3)));
  if (random.oneIn(2)) return piece.repeat(count);
  const [number] = random.pick([...piece.matchAll(/\d+/g), ['\0']]);
  return Array.from({ length: count >> 1 }, (_, copy) => piece.replace(number, String(copy))).join('');
}

/** These find work that grows faster than the input, and recursion that has no limit. */
const GROWTHS: Mutation[] = [
  atStretch(8, repeated),
  atStretch(0, (_, material) => repeated(anyPiece('', material), material)),
  atStretch(0, (_, material) => repeated(anyPiece('', material) + anyPiece('', material), material)),
  atMatch(LINE, repeated),
  atMatch(/(?<=\n\n)(?:.+\n){1,4}\n/, repeated),
  atMatch(/(?:\[[^[\]]{0,80}\]|\{[^{}]{0,200}\}|\d+), ?/, repeated),
  atMatch(JSON_VALUE, () => '['.repeat(20_000) + ']'.repeat(20_000)),
];

/** Applies a few mutations. One input in 400 also grows large. */
export function mutate(input: string, material: Material): string {
  const { random } = material;
  let mutated = input;
  for (let left = 1 + random.below(random.oneIn(4) ? 8 : 2); left > 0; left--) {
    mutated = random.pick(MUTATIONS)(mutated, material);
  }
  return random.oneIn(400) ? random.pick(GROWTHS)(mutated, material) : mutated;
}
