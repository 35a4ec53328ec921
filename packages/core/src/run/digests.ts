import { VtgError } from '@vtg/metrics';
import { byVideo, type Example, type Sources } from '../data/examples.js';
import { sha256 } from '../data/sha256.js';
import type { EncodedText } from '../encoder-contracts.js';
import { Rng } from '../ops/rng.js';
import type { Splits } from './splits.js';

/** What must stay as it is while a run goes on, as a message names it. */
export const SUBJECTS = {
  annotations: 'other queries, spans or durations',
  ratings: 'other saliency ratings',
  features: 'other features',
  text: 'other word vectors or token features',
  code: "other code in the model's file",
  sample: 'other queries, spans, features or word vectors',
};

/**
 * `init` is that of the checkpoint which the run started from. A run of version 1 has `sample` alone. None of them changes
 * with where the files lie.
 */
export type Digests = Partial<Record<keyof typeof SUBJECTS | 'init', string>>;

const SAMPLED_EXAMPLES = 64;

const annotationLines = ({ training, validation }: Splits): string[] =>
  [training, validation].flatMap((examples) => [
    ...examples.map(({ id, video, query, spans, time, answer }) =>
      JSON.stringify([id, video, query, spans, time, ...(answer ? [answer] : [])]),
    ),
    '\n',
  ]);

/** One array is in memory at a time. */
async function digestOfEach(
  examples: readonly Example[],
  read: (example: Example) => Promise<{ values: Float32Array }>,
): Promise<string> {
  const digests: string[] = [];
  for (const example of examples) digests.push(await sha256([(await read(example)).values]));
  return sha256(digests);
}

/** Digests of all that a run reads. */
export async function digestInputs(splits: Splits, { features, text }: Sources, code?: string): Promise<Digests> {
  const examples = [...splits.training, ...splits.validation];
  const videos = byVideo(examples).map(([first]) => first);
  // A pretrained encoder's ID covers its vectors, whose last bits may differ from one machine to the next.
  const hasStoredVectors = text.precomputed || text.fingerprint !== undefined;
  const tokensOf = async ({ id, query }: Example): Promise<EncodedText> => (await text.encode([query], [id]))[0];
  return {
    annotations: await sha256(annotationLines(splits)),
    ratings: await sha256(examples.map(({ highlights = [] }) => JSON.stringify(highlights))),
    features: await digestOfEach(videos, ({ video, duration }) => features.read(video, duration)),
    text: hasStoredVectors ? await digestOfEach(examples, tokensOf) : undefined,
    code: code === undefined ? undefined : await sha256([code]),
  };
}

/** Version 1's digest: of the annotations, and of the vectors of some examples. */
async function digestSample(splits: Splits, { features, text }: Sources): Promise<string> {
  const arrays: Float32Array[] = [];
  for (const { id, video, query, duration } of new Rng(0).shuffled(splits.training).slice(0, SAMPLED_EXAMPLES))
    arrays.push((await features.read(video, duration)).values, (await text.encode([query], [id]))[0].values);
  return sha256([...annotationLines(splits), ...arrays]);
}

/** Throws unless the run at `location` began with the same inputs. */
export async function expectSameInputs(
  location: string,
  began: Digests,
  now: Digests,
  splits: Splits,
  sources: Sources,
): Promise<void> {
  const found: Digests = { ...now, sample: began.sample && (await digestSample(splits, sources)) };
  for (const [name, subject] of Object.entries(SUBJECTS) as [keyof Digests, string][]) {
    if (began[name] === undefined || began[name] === found[name]) continue;
    throw new VtgError(
      'MISMATCH',
      `${location} began with ${subject}, so it cannot go on. Start a new run with --init.`,
    );
  }
}
