import type { Span } from '../spans/span.js';
import { clockSeconds } from './clock.js';

const NUMERAL = String.raw`\d{1,9}(?::\d{1,2}){0,2}(?:\.\d+)?(?:e[+-]?\d\d?)?`;
const UNIT = 'milliseconds?|ms|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s|秒';
/** A number that is no part of a word, with its unit. Only a unit may stand right before it, as in `1m30s`. */
const TIME = new RegExp(
  String.raw`(?:(?<![a-z\d_.]|\d:)|(?<=\d(?:h|m|min))|(?<=\.\.))(${NUMERAL})(?:[ -]?(${UNIT})(?![a-z])|(?![a-z\d_%]|[.:]\d))`,
  'g',
);
/** Marks that models put around a time: quotes, emphasis, tags and escapes. */
const DECORATION = /<\/?[a-z_|]{1,20}>|[\s"'`*_<>$\\]/g;
const RANGE_LINK =
  /^[\])]?(?:[-‐-―−]{1,2}|[~～→至到]|\.{2,3}|,?(?:up|through)?to|(?:,?and(?:lasts|continues|runs))?(?:until|till|through|thru))[[(]?$/;
/** Words between a range's link and its second time that change nothing. */
const HEDGE = /(?:around|about|approximately|roughly)?(?:the)?(?:second)?$/;
const EDGE_LABEL =
  /(?<![a-z])(?:(start|begin|from(?="))|end|stop|finish|to(?="))(?:s|es|ed|n?ing)?(?:[ _-]?(?:time(?:stamp)?|point|sec(?:ond)?s?|s))?(?: ?\((?:in )?s[a-z]*\))?(?: (?:is|at|from|the|around|about|approximately))*[\s"'`*:=<>\\–-]*$/;
/** A plural after bare whole numbers shows that they count things: "2-3 times", "2 to 3 people". */
const COUNTED =
  /^ (?:people|men|women|children|percent|(?!(?:is|as|was|has|across|shows|contains|matches)\b)[a-z]+s)\b/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: output that was saved from a terminal has them.
const COLOUR_CODE = /\u001b\[[\d;]{0,32}m/g;
/** How far to look around a time for the words that say what it is. */
const CONTEXT = 48;

interface Time {
  seconds: number;
  /** Seconds in its unit, if it names one or is a clock time. */
  unit?: number;
  /** A whole number with no unit, which might be anything. */
  bare: boolean;
  /** The text since the previous time. */
  before: string;
  /** The start of the text after it. */
  after: string;
  /** Whether a bracket is open around it. */
  enclosed: boolean;
}

function unitSeconds(unit: string): number {
  if (/^(?:ms|milli)/.test(unit)) return 0.001;
  return { h: 3600, m: 60 }[unit[0]] ?? 1;
}

/** Lower case, with a model's reasoning taken out, and with commas only where they separate numbers. */
function normalize(answer: string): string {
  const lower = answer.replace(COLOUR_CODE, '').toLowerCase();
  const closed = lower.lastIndexOf('</think>');
  const [text] = lower.slice(closed < 0 ? 0 : closed + '</think>'.length).split('<think>', 1);
  const dotted = text.replace(/(?<=\d:\d\d),(?=\d{3}(?![\d:]))/g, '.');
  if (/[[{]|\(\s*-?\d/.test(dotted) || !/[a-z–-]/.test(dotted)) return dotted;
  return dotted
    .replace(/(?<![\d.,:])([1-9]\d{0,2}),(\d{3})(?![\d,])/g, '$1$2')
    .replace(/(?<![\d.,:])(\d{1,9}),(\d\d?)(?! ?(?:[-–]|to) ?\d{1,9}(?![\d,]))(?![\d:]|[.,]\d)/g, '$1.$2');
}

function scanTimes(text: string): Time[] {
  const times: Time[] = [];
  let depth = 0;
  let offset = 0;
  for (const match of text.matchAll(TIME)) {
    const [whole, numeral, unitName] = match;
    const before = text.slice(offset, match.index);
    offset = match.index + whole.length;
    for (const character of before) {
      if ('[{('.includes(character)) depth++;
      else if (']})'.includes(character)) depth = Math.max(0, depth - 1);
    }
    const isClock = numeral.includes(':');
    const last = times.at(-1);
    // As in "1m30".
    const trailsMinutes = last?.unit === 60 && /^ ?$/.test(before) && /^[0-5]?\d$/.test(numeral);
    const unit = isClock ? 1 : unitName ? unitSeconds(unitName) : trailsMinutes ? 1 : undefined;
    const seconds = isClock ? clockSeconds(numeral) : Number(numeral) * (unit ?? 1);
    const after = text.slice(offset, offset + CONTEXT);
    if (last?.unit && unit && unit < last.unit && /^(?: | and )?$/.test(before)) {
      // "1 min 30 s" is one time.
      Object.assign(last, { seconds: last.seconds + seconds, unit, after });
    } else if (Number.isFinite(seconds)) {
      times.push({ seconds, unit, bare: !unit && /^\d+$/.test(numeral), before, after, enclosed: depth > 0 });
    }
  }
  // A number that ends the text inside a bracket may have lost digits.
  if (depth > 0 && /^[.:]?$/.test(text.slice(offset))) times.pop();
  return times;
}

const leadOf = (time: Time) => time.before.slice(-CONTEXT);
const linkOf = (time: Time) => time.before.replace(DECORATION, '').replace(HEDGE, '');

function edgeOf(time: Time): keyof Span | undefined {
  const label = EDGE_LABEL.exec(leadOf(time).replace(/\s+/g, ' '));
  return label ? (label[1] ? 'start' : 'end') : undefined;
}

/** Whether a minus sign stands before a time, and is not the dash of a range or a bullet. */
function isNegative(time: Time): boolean {
  return /(?:[[(,:=]|to|from|[-–] )\s{0,9}-$/.test(leadOf(time));
}

/** Whether two times with a comma between them are a pair, and not the end of one clause and the start of the next. */
function areListed(first: Time, second: Time): boolean {
  if (first.bare) return first.enclosed && /^[\s"']*[,;\])]/.test(second.after);
  return !/^ ?(?:[-–]|(?!and\b|or\b)[a-z])/.test(second.after);
}

/** Whether two times in a row are the ends of one span. `alone` says that the text holds nothing else. */
function areJoined(first: Time, second: Time, alone: boolean): boolean {
  const link = isNegative(second) ? linkOf(second).slice(0, -1) : linkOf(second);
  const bare = first.bare && second.bare;
  if (/frames? $/.test(leadOf(first)) || /^ frames?\b/.test(second.after)) return false;
  if (link === '') return alone;
  if (link === ',' || (link === ';' && first.enclosed)) return alone || areListed(first, second);
  const isDate = bare && (/^-\d/.test(second.after) || first.before === '-') && second.before === '-';
  const isNumbering = link === '-' && /^ to \d/.test(second.after);
  if (isDate || isNumbering || (bare && COUNTED.test(second.after))) return false;
  return RANGE_LINK.test(link) || (link === 'and' && /between\W*$/.test(leadOf(first)));
}

/**
 * Finds the spans in a language model's answer: JSON pairs and objects, also fenced or cut off; "from 3.2 to 9
 * seconds"; dashes; clock times. It takes time linear in the length of the text.
 *
 * @returns The spans in seconds, in the order written; none if the text has none. A reversed span stays reversed.
 *   A span with a negative time, which models write for "not found", is left out.
 */
export function parseTimeSpans(text: string): Span[] {
  const plain = normalize(text);
  const times = scanTimes(plain);
  const alone = times.length === 2 && times[0].before.trim() === '' && /^[\s.]*$/.test(times[1].after);
  const spans: Span[] = [];
  const add = (start: Time, end: Time, scale = 1) => {
    if (!isNegative(start) && !isNegative(end)) spans.push({ start: start.seconds * scale, end: end.seconds });
  };
  let labelled: Partial<Record<keyof Span, Time>> = {};
  for (let i = 0; i < times.length; i++) {
    const [time, next] = [times[i], times.at(i + 1)];
    if (/[{}]/.test(time.before)) labelled = {};
    const edge = edgeOf(time);
    if (next && !(edge === 'end' && labelled.start) && areJoined(time, next, alone)) {
      // In "2 to 3 minutes" the unit serves both.
      add(time, next, time.unit ? 1 : (next.unit ?? 1));
      labelled = {};
      i++;
    } else if (edge) {
      labelled[edge] = time;
      if (labelled.start && labelled.end) {
        add(labelled.start, labelled.end);
        labelled = {};
      }
    }
  }
  return spans;
}
