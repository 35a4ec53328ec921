import { type Annotation, VtgError } from '@vtg/metrics';
import type { FeatureStore, Features } from '../contracts.js';
import type { TextEncoder } from '../encoder-contracts.js';
import type { TimeBase } from '../spans/time-base.js';
import { naming } from '../validate.js';
import { encodeQuery, expectFeatures } from './preprocess.js';
import { trim } from './timeline.js';
import { expectTokensFor } from './visual-tokens.js';

/** Where videos and queries come from. */
export interface Sources {
  /** Where the videos' features are read. */
  readonly features: FeatureStore;
  /** The encoder of the queries. */
  readonly text: TextEncoder;
}

/** An annotation whose features and query have been read without fault. */
export interface Example extends Annotation {
  readonly duration: number;
  readonly time: TimeBase;
}

/** A video whose features have been read without fault, with any events that are known in it. */
export type VideoExample = Pick<Example, 'video' | 'duration' | 'time' | 'spans' | 'origin'>;

/** The examples that {@link checkExamples} passed, with counts of what looks wrong in them. */
export interface CheckedExamples {
  readonly examples: Example[];
  readonly tokens: number;
  /** Those of them that the encoder does not know. */
  readonly unknownTokens: number;
  /** Queries in which the encoder knows no token. */
  readonly unknownQueries: number;
  /** Videos whose rows cover much more or less time than their duration, which hints at a wrong step. */
  readonly mistimedVideos: string[];
  /** The same findings, in sentences. */
  readonly warnings: string[];
}

/** What it takes to read a video, and to say where it was named. */
export type VideoName = Pick<Annotation, 'video' | 'duration' | 'origin'>;

/** The items of each video, in the order in which videos first occur. */
export function byVideo<A extends VideoName>(annotations: readonly A[]): A[][] {
  const groups = new Map<string, A[]>();
  for (const annotation of annotations) {
    const key = `${annotation.duration} ${annotation.video}`;
    groups.get(key)?.push(annotation) ?? groups.set(key, [annotation]);
  }
  return [...groups.values()];
}

/** One example for each video, with the distinct spans of all its examples and none of their queries. */
export function videoExamples(examples: readonly VideoExample[]): VideoExample[] {
  return byVideo(examples).map((group) => {
    const [{ video, duration, time, origin }] = group;
    const spans = new Map(group.flatMap(({ spans }) => spans).map((span) => [`${span.start} ${span.end}`, span]));
    return { video, duration, time, origin, spans: [...spans.values()] };
  });
}

/** The features of each video, once. */
export async function* videosOf(annotations: readonly VideoName[], features: FeatureStore): AsyncGenerator<Features> {
  for (const [{ video, duration, origin }] of byVideo(annotations))
    yield naming(origin, () => features.read(video, duration));
}

const isMistimed = ({ steps, step, duration }: TimeBase): boolean =>
  Math.abs(steps * step - duration) > Math.max(3 * step, duration / 5);

/** If most videos are mistimed, the step or the unit of time is wrong, and so would every span be. */
function expectMostTimed(mistimed: readonly (VideoName & TimeBase)[], videos: number): void {
  if (2 * mistimed.length <= videos) return;
  const rate = ({ duration, steps }: TimeBase): number => duration / steps;
  const usual = mistimed.toSorted((a, b) => rate(a) - rate(b))[mistimed.length >> 1];
  const short = (seconds: number): number => Number(seconds.toPrecision(4));
  const { origin, video, steps, step, duration } = usual;
  throw new VtgError(
    'MISMATCH',
    `${origin}: video "${video}" lasts ${short(duration)} s, but its ${steps} rows of features, ${short(step)} s apart, cover ${short(steps * step)} s. So it is for ${mistimed.length} of ${videos} videos. A step of ${short(rate(usual))} s would fit: correct the step (in features.json, or --step) or the durations.`,
  );
}

function describe({
  tokens,
  unknownTokens,
  unknownQueries,
  mistimedVideos,
}: Omit<CheckedExamples, 'examples' | 'warnings'>): string[] {
  return [
    unknownTokens > 0 && `tokens that the text encoder does not know: ${unknownTokens} of ${tokens}.`,
    unknownQueries > 0 && `queries with no word that the text encoder knows: ${unknownQueries}.`,
    mistimedVideos.length > 0 &&
      `videos whose features do not match their duration: ${mistimedVideos.length}, such as ${mistimedVideos[0]}. Is the step right?`,
  ].filter((warning) => warning !== false);
}

/**
 * Reads every video and query once, so that a fault is reported with its file and line before any long work starts.
 * It also throws if the features of most videos do not match their durations.
 */
export async function checkExamples(
  annotations: readonly Annotation[],
  { features, text }: Sources,
  maxTokens = Infinity,
): Promise<CheckedExamples> {
  const times = new Map<Annotation, TimeBase>();
  const mistimed: (VideoName & TimeBase)[] = [];
  const counts = { tokens: 0, unknownTokens: 0, unknownQueries: 0 };
  const groups = byVideo(annotations);
  for (const group of groups) {
    const [{ video, origin }] = group;
    const stored = await naming(origin, async () => {
      const read = await features.read(video, group[0].duration);
      expectFeatures(read, `video "${video}"`);
      expectTokensFor(text, read);
      return read;
    });
    const { steps, step, duration } = trim(stored);
    const parts = features.parts
      ? await Promise.all(features.parts.map((part) => part.read(video, duration)))
      : [stored];
    const off = parts.find(isMistimed);
    if (off) mistimed.push({ video, origin, steps: off.steps, step: off.step, duration });
    for (const annotation of group) {
      const { steps: tokens, unknown } = await naming(annotation.origin, () =>
        encodeQuery(text, annotation.query, annotation.id, maxTokens),
      );
      counts.tokens += tokens;
      counts.unknownTokens += unknown?.filter(Boolean).length ?? 0;
      if (unknown?.every(Boolean)) counts.unknownQueries++;
      times.set(annotation, { steps, step, duration });
    }
  }
  expectMostTimed(mistimed, groups.length);
  const examples = annotations.map((annotation) => {
    const time = times.get(annotation) as TimeBase;
    return { ...annotation, duration: time.duration, time };
  });
  const found = { ...counts, mistimedVideos: mistimed.map(({ video }) => video) };
  return { examples, ...found, warnings: describe(found) };
}
