import type { Annotation } from '@vtg/metrics';
import type { FeatureStore, Features, TextEncoder } from '../contracts.js';
import { expectTimeBase, type TimeBase } from '../spans/time-base.js';
import { naming } from '../validate.js';
import { encodeQuery } from './preprocess.js';
import { trim } from './timeline.js';

/** Where videos and queries come from. */
export interface Sources {
  readonly features: FeatureStore;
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

/** Reads every video and query once, so that a fault is reported with its file and line before any long work starts. */
export async function checkExamples(
  annotations: readonly Annotation[],
  { features, text }: Sources,
  maxTokens = Infinity,
): Promise<CheckedExamples> {
  const times = new Map<Annotation, TimeBase>();
  const mistimedVideos: string[] = [];
  const counts = { tokens: 0, unknownTokens: 0, unknownQueries: 0 };
  for (const group of byVideo(annotations)) {
    const [{ video, origin }] = group;
    const stored = await naming(origin, async () => {
      const read = await features.read(video, group[0].duration);
      expectTimeBase(`video "${video}"`, read);
      return read;
    });
    const { steps, step, duration } = trim(stored);
    const parts = features.parts
      ? await Promise.all(features.parts.map((part) => part.read(video, duration)))
      : [stored];
    if (parts.some(isMistimed)) mistimedVideos.push(video);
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
  const examples = annotations.map((annotation) => {
    const time = times.get(annotation) as TimeBase;
    return { ...annotation, duration: time.duration, time };
  });
  return { examples, ...counts, mistimedVideos };
}
