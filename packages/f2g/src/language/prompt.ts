import { type Span, VtgError } from '@vtg/metrics';
import type { EvidencePool } from '../evidence/pool.js';
import { Clock } from './clock.js';

/** Plain text, or a place for what is no text: the video's tokens, a unit's ID token, or its evidence tokens. */
export type PromptPart =
  string | { readonly slot: 'video' } | { readonly slot: 'id' | 'evidence'; readonly id: number };

/** The evidence interface. All queries on a video share all of it but `question`. */
export interface Prompt {
  readonly system: string;
  /** The user's turn starts with these, and ends with the question. */
  readonly context: readonly PromptPart[];
  readonly question: string;
}

/** Options of {@link buildPrompt}. */
export interface PromptOptions {
  /** False asks for the times alone. Default true. */
  readonly cite?: boolean;
  /** False leaves the pool out, and so also the citation. Default true. */
  readonly showPool?: boolean;
}

/** What a prompt shows of a pool. */
export type ShownPool = Pick<EvidencePool, 'time'> & { readonly units: readonly Span[] };

/** The prompt for one query on a video: its tokens, one line for each unit of its pool, and the query. */
export function buildPrompt(
  { time, units }: ShownPool,
  query: string,
  { cite = true, showPool = true }: PromptOptions = {},
): Prompt {
  const clock = new Clock(time);
  const lines = units.flatMap((unit, id): PromptPart[] => [
    { slot: 'id', id },
    clock.writeSpan(unit),
    { slot: 'evidence', id },
    '\n',
  ]);
  const form =
    cite && showPool
      ? "Answer with one candidate's ID, then the exact start-end in seconds."
      : 'Answer with the start-end in seconds.';
  return {
    system: `You find when an event happens in a video. ${form}`,
    context: [
      `Video, ${clock.write(clock.last)} s:`,
      { slot: 'video' },
      ...(showPool ? ['\nCandidates:\n', ...lines] : ['\n']),
      'Event:',
    ],
    question: ` ${query.trim()}`,
  };
}

/**
 * A prompt as chat messages, for a model that takes only text. IDs are written `<span_0>`, and the video and the evidence
 * are left out. In the query a space follows every `<`, so that it holds no ID and no marker such as `<|im_end|>`.
 */
export function promptMessages({ system, context, question }: Prompt): { role: 'system' | 'user'; content: string }[] {
  const written = context.map((part) =>
    typeof part === 'string' ? part : part.slot === 'id' ? `<span_${part.id}> ` : '',
  );
  return [
    { role: 'system', content: system },
    { role: 'user', content: written.join('') + question.replace(/<(?! )/g, '< ') },
  ];
}

/** A well-formed answer: the cited unit, the span in seconds, and any text after it. */
export interface Answer extends Span {
  readonly id: number;
  readonly text: string;
}

const ANSWER = /^\s*<span_(\d+)>\s*(\d+(?:\.\d+)?)\s*s?\s*(?:-|–|to)\s*(\d+(?:\.\d+)?)(?![.:,]?\d)(?: ?s\b)?(.*)$/s;

/**
 * Reads `<span_3> 04-12 any text`. An end that was only rounded up past the video's is brought back to it.
 *
 * @throws Unless the answer cites exactly one unit of the pool, and then gives a span inside the video.
 */
export function checkAnswer(answer: string, { time, units }: ShownPool): Answer {
  const refuse = (fault: string): never => {
    throw new VtgError('BAD_INPUT', `The answer ${JSON.stringify(answer)} ${fault}.`);
  };
  const [, ...fields] = ANSWER.exec(answer) ?? refuse('must start with an ID and a span, as in "<span_0> 4-12"');
  const [id, start, end] = fields.map(Number);
  const text = fields[3].trim();
  if (id >= units.length) refuse(`cites unit ${id}, but the pool has ${units.length}`);
  if (/<span_\d+>/.test(text)) refuse('cites more than one unit');
  if (!(start < end)) refuse('does not end after it starts');
  if (start >= time.duration || end > Math.ceil(time.duration)) refuse(`lies outside the video's ${time.duration} s`);
  return { id, start, end: Math.min(end, time.duration), text };
}
