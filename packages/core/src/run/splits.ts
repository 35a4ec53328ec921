import { type Annotation, describeFaults, repairAnnotations, VtgError } from '@vtg/metrics';
import { checkExamples, type Example } from '../data/examples.js';
import type { TextEncoder } from '../encoder-contracts.js';
import type { NeededInputs, Reporter, TrainingInputs, TrainModelOptions } from './contracts.js';
import { groupsOf, type HoldOutUnit, holdOut } from './hold-out.js';
import type { Settings } from './settings.js';

export interface Splits {
  readonly training: Example[];
  readonly validation: Example[];
}

/** Stands in for the text encoder in a run with no stage on queries, so that its videos take the same path as any. */
export const NO_TEXT: TextEncoder = {
  id: 'none',
  dim: 1,
  encode: async (texts) => texts.map(() => ({ values: new Float32Array(1), steps: 1, dim: 1 })),
};

interface Context extends Pick<NeededInputs, 'needs'>, Pick<TrainModelOptions, 'names'> {
  readonly settings: Settings;
  readonly holdOut: HoldOutUnit;
  readonly report: Reporter;
}

type Inputs = TrainingInputs & { readonly text: TextEncoder };

/** Keeps the examples that have a span inside their video. */
function withSoundSpans(name: string, examples: readonly Example[], { needs, report }: Context): Example[] {
  const { annotations, faults } = repairAnnotations(examples);
  const spanCount = examples.reduce((sum, { spans }) => sum + spans.length, 0);
  if (2 * faults.outside > spanCount) {
    throw new VtgError(
      'MISMATCH',
      `${name}: ${faults.outside} of its ${spanCount} spans lie outside their videos. Are the times in seconds, and is the step right?`,
    );
  }
  const found = describeFaults(faults);
  if (found) report.warn(`${name}: spans: ${found}.`);
  const labelled = annotations.flatMap(({ spans }, at) => (spans.length > 0 ? [{ ...examples[at], spans }] : []));
  const [record, records] = needs === 'queries' ? ['query', 'queries'] : ['record', 'records'];
  if (labelled.length === 0)
    throw new VtgError('BAD_INPUT', `${name}: no ${record} has a usable span, and training needs them.`);
  if (labelled.length < examples.length)
    report.warn(`${name}: ${records} left out for want of a span: ${examples.length - labelled.length}.`);
  return labelled;
}

async function toExamples(
  name: string,
  annotations: readonly Annotation[],
  inputs: Inputs,
  context: Context,
): Promise<Example[]> {
  const { needs, settings, report } = context;
  if (annotations.length === 0) throw new VtgError('BAD_INPUT', `${name} is empty.`);
  const asked = needs === 'queries' ? annotations : annotations.map((one) => ({ ...one, query: NO_TEXT.id }));
  const { examples, warnings } = await checkExamples(asked, inputs, settings.data.maxTokens);
  for (const warning of warnings) report.warn(`${name}: ${warning}`);
  // Only now has every video a duration to clip its spans to.
  return needs === 'videos' ? examples : withSoundSpans(name, examples, context);
}

function everyVideo({ features: { videos = [], location }, durations }: Inputs): Annotation[] {
  return videos
    .toSorted()
    .map((video) => ({ id: video, video, query: '', duration: durations?.get(video), spans: [], origin: location }));
}

function warnOfOverlap(name: string, { training, validation }: Splits, report: Reporter): void {
  const [trained, held] = [groupsOf(training), groupsOf(validation)];
  const groups = new Set(trained.values());
  const same = [...held.keys()].filter((video) => trained.has(video)).length;
  const related = [...held].filter(([video, group]) => !trained.has(video) && groups.has(group)).length;
  if (same > 0)
    report.warn(`${name}: videos that are also in the training file: ${same}. Its scores will be too kind.`);
  if (related > 0)
    report.warn(`${name}: videos whose group is also in the training file: ${related}. Its scores will be too kind.`);
}

/** Reads and checks all that a run will use, and divides it. */
export async function readSplits(inputs: Inputs, context: Context): Promise<Splits> {
  const { names, report } = context;
  const name = inputs.train ? (names?.train ?? 'The training set') : inputs.features.location;
  const examples = await toExamples(name, inputs.train ?? everyVideo(inputs), inputs, context);
  const without = (videos: Set<string>): Example[] => examples.filter(({ video }) => !videos.has(video));
  if (!inputs.val) {
    const { videos, summary } = holdOut(name, examples, { seed: context.settings.trainer.seed, unit: context.holdOut });
    report.notice(summary);
    return { training: without(videos), validation: examples.filter(({ video }) => videos.has(video)) };
  }
  const valName = names?.val ?? 'The validation set';
  const validation = await toExamples(valName, inputs.val, inputs, context);
  const training = inputs.train ? examples : without(new Set(validation.map(({ video }) => video)));
  if (training.length === 0)
    throw new VtgError('BAD_INPUT', `${valName} names every video that has features, so none is left to train on.`);
  warnOfOverlap(valName, { training, validation }, report);
  return { training, validation };
}
