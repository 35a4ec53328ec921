import { VtgError } from '@vtg/metrics';
import type { ModelDefinition } from '../contracts.js';
import type { Sources } from '../data/examples.js';
import { checkSentences } from '../data/sentences.js';
import { expectTextEncoder, expectVideoEncoder, fitModelCard, trainedDtype } from '../model/card.js';
import type { ModelCard } from '../model/checkpoint.js';
import { naming } from '../validate.js';
import type { Plan } from './plan.js';
import { stageNumbers } from './settings.js';
import type { Splits } from './splits.js';

interface Context {
  readonly definition: ModelDefinition;
  readonly sources: Sources;
  readonly splits: Splits;
}

/** Throws unless the run that goes on, or `init`, was made with these encoders. Only `init` may have had another type of weights. */
export async function expectSameEncoders(
  where: string,
  earlier: ModelCard,
  { needs, record }: Plan,
  { sources: { features, text }, splits }: Context,
): Promise<void> {
  const [{ video, duration }] = splits.training;
  const { dim } = await features.read(video, duration);
  await naming(where, async () => {
    expectVideoEncoder(earlier, { dim, encoder: features.encoder, step: features.step });
    if (needs === 'queries' && earlier.stage === undefined) await expectTextEncoder(earlier, text);
  });
  const [began, now] = [trainedDtype(earlier), text.dtype ?? 'f32'];
  if (record && began !== now)
    throw new VtgError(
      'MISMATCH',
      `${where} cannot go on with other settings: dtype was ${began}, and is now ${now}. Start a new run with --init.`,
    );
}

/** The stages before the run's last that neither it nor `init` has trained. */
function skippedStages(definition: ModelDefinition, { stages, init }: Plan): number[] | undefined {
  const isInherited = (stage: number): boolean =>
    init !== undefined && stage <= (init.card.stage ?? Infinity) && !init.card.skippedStages?.includes(stage);
  const skipped = stageNumbers(definition).filter(
    (stage) => stage < (stages.at(-1) ?? 0) && !stages.includes(stage) && !isInherited(stage),
  );
  return skipped.length > 0 ? skipped : undefined;
}

/** Weights from `init` keep the normalisation that they were trained under. */
async function newCard(plan: Plan, { definition, sources, splits }: Context): Promise<ModelCard> {
  const { settings, init, needs } = plan;
  const { normalize, maxSteps, maxTokens, videoBlind } = settings.data;
  const fitted = await fitModelCard({
    definition,
    options: settings.model,
    examples: splits.training,
    ...sources,
    data: needs === 'queries' ? settings.data : { ...settings.data, similarity: false },
  });
  const card = { ...fitted, skippedStages: skippedStages(definition, plan) };
  const earlier = init?.card.preprocessing;
  if (earlier?.normalize !== normalize || earlier.videoBlind !== videoBlind) return card;
  const { similarity, tokenGrid } = card.preprocessing;
  return { ...card, preprocessing: { ...earlier, maxSteps, maxTokens, similarity, tokenGrid } };
}

/** The card of a run, with how its inputs were opened this time. It may hold paths. */
export async function runCard(plan: Plan, context: Context): Promise<ModelCard> {
  const { features, text } = context.sources;
  const { training, validation } = context.splits;
  const base = plan.record?.card ?? (await newCard(plan, context));
  const [{ video, duration }] = training;
  const parts = (features.parts ?? [features]).map(async (part) => ({
    dim: (await part.read(video, duration)).dim,
    step: part.step,
    array: part.array,
  }));
  const sentences = await checkSentences(
    [...training, ...validation],
    text,
    (plan.record ?? plan.init)?.card.text.sentences,
  );
  return {
    ...base,
    video: { ...base.video, source: features.source ?? base.video.source, parts: await Promise.all(parts) },
    text: { ...base.text, location: text.location, array: text.array, settings: text.settings, sentences },
  };
}

/** The card of a checkpoint from one of the run's stages, numbered as in a card. */
export function stageCard(card: ModelCard, stage: number | undefined): ModelCard {
  const skipped = card.skippedStages?.filter((other) => other < (stage ?? Infinity));
  return { ...card, stage, skippedStages: skipped?.length ? skipped : undefined };
}
