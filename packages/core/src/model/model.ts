import { type Annotation, type Moment, VtgError } from '@vtg/metrics';
import type {
  Extras,
  FeatureStore,
  Features,
  FindOptions,
  Found,
  Grounder,
  GroundingModel,
  ModelDefinition,
  VideoIndex,
} from '../contracts.js';
import { byVideo } from '../data/examples.js';
import type { TextEncoder } from '../encoder-contracts.js';
import { isModule } from '../nn/module.js';
import { expectNoStrayVariables, variableNames } from '../nn/stray-variables.js';
import { naming } from '../validate.js';
import { earlyStages, expectAnswering, expectTextEncoder, tokenInputs } from './card.js';
import { decodeCheckpoint, encodeCheckpoint, type ModelCard } from './checkpoint.js';
import { isSameEncoder } from './encoder-id.js';
import { withNewFingerprint } from './fingerprint.js';
import { migrateCard, migrateCheckpoint } from './migrations.js';
import { indexerOf, type ModelIndexOptions } from './model-index.js';

/** A network with its preprocessing and its text encoder: stored features and a sentence in, moments out. */
export interface Model<M extends Moment = Moment, X extends Extras = Extras>
  extends Grounder<M, string, X>,
    Disposable {
  readonly card: ModelCard;
  /** The part that has weights, and that the trainer takes. */
  readonly network: GroundingModel<M, X>;
  /**
   * A video of more than twice the training length is searched in windows, whose scores compare. So is one of more than
   * `maxSteps` steps, if the model reads visual tokens.
   */
  index(features: Features, options?: ModelIndexOptions): Promise<VideoIndex<M, string, X>>;
  /** The bytes of a checkpoint. */
  save(): Promise<Uint8Array>;
  dispose(): void;
}

/** Options of {@link createModel}. */
export interface CreateModelOptions<M extends Moment, X extends Extras = Extras> {
  /** The kind of model, such as `vslnet`. */
  readonly definition: ModelDefinition<object, M, X>;
  /** The model's options, encoders and preprocessing. */
  readonly card: ModelCard;
  /** The encoder of the queries. */
  readonly text: TextEncoder;
  /** Of the initial weights. */
  readonly seed?: number;
  /** Accepts a model whose earlier stages are left out, as in an ablation. Its card then lists them. */
  readonly skipStages?: boolean;
}

/**
 * Builds the model that a card describes, with fresh weights. One that trains in stages is refused, since `train` alone
 * would leave them out: `trainModel` runs them all.
 */
export async function createModel<M extends Moment, X extends Extras = Extras>(
  options: CreateModelOptions<M, X>,
): Promise<Model<M, X>> {
  const { definition, card, skipStages } = options;
  const skippedStages = earlyStages(definition);
  if (!skippedStages) return buildModel(options);
  if (skipStages) return buildModel({ ...options, card: { ...card, skippedStages } });
  throw new VtgError(
    'INVALID_ARGUMENT',
    `${definition.kind} trains in ${skippedStages.length + 1} stages, and createModel with train would run only the last. Use trainModel, which runs them all. To leave the others out on purpose, pass skipStages: true.`,
  );
}

/** {@link createModel}, for a caller that sees to the stages or loads the weights. */
export async function buildModel<M extends Moment, X extends Extras = Extras>({
  definition,
  card: given,
  text,
  seed,
}: CreateModelOptions<M, X>): Promise<Model<M, X>> {
  const migrated = migrateCard(definition, given);
  await expectTextEncoder(migrated, text);
  const card = await withNewFingerprint(migrated, text);
  encodeCheckpoint({ card, weights: {} }); // A card that cannot be saved must fail now, not after training.
  const before = variableNames();
  const network = definition.create({
    ...definition.defaults,
    ...card.options,
    videoDim: card.video.dim,
    textDim: card.text.dim,
    similarity: card.preprocessing.similarity,
    text,
    maxTokens: card.preprocessing.maxTokens,
    ...tokenInputs(card.preprocessing, card.video.encoder),
    seed,
  });
  if (!isModule(network) || typeof network.loss !== 'function' || typeof network.index !== 'function') {
    throw new TypeError(
      `The definition of ${card.kind} must create a Module with loss and index, such as a SpanModel.`,
    );
  }

  expectNoStrayVariables(network, before);

  const dispose = (): void => network.dispose();
  const save = async (): Promise<Uint8Array> => encodeCheckpoint({ card, weights: await network.weights() });
  return { card, network, index: indexerOf(network, card, text), save, dispose, [Symbol.dispose]: dispose };
}

/** Options of {@link loadModel}. */
export interface LoadModelOptions<M extends Moment, X extends Extras = Extras> {
  /** The kinds of model that may be built. A checkpoint never brings code of its own. */
  readonly models: readonly ModelDefinition<object, M, X>[];
  /** Text encoders, among them the one that the model was trained with. */
  readonly encoders: readonly TextEncoder[];
}

/** Opens a checkpoint, and checks that its model and its text encoder are among those given. */
export async function loadModel<M extends Moment, X extends Extras = Extras>(
  bytes: Uint8Array,
  { models, encoders }: LoadModelOptions<M, X>,
): Promise<Model<M, X>> {
  const { card, weights } = decodeCheckpoint(bytes);
  expectAnswering(card);
  const definition = models.find(({ kind }) => kind === card.kind);
  if (!definition)
    throw new VtgError(
      'UNSUPPORTED',
      `the model is of the kind ${card.kind}, and no definition of that kind was given.`,
    );
  const text = encoders.find(({ id, dim }) => isSameEncoder(id, card.text.id) && dim === card.text.dim) ?? encoders[0];
  if (!text)
    throw new VtgError('INVALID_ARGUMENT', `the model needs the text encoder ${card.text.id}, and none was given.`);
  const model = await buildModel({ definition, card, text, seed: 0 });
  try {
    model.network.load(migrateCheckpoint(definition, { card, weights }).weights);
  } catch (error) {
    model.dispose();
    throw error;
  }
  return model;
}

/** Answers many queries, in their order. Each video is read and indexed once. */
export async function findAll<M extends Moment, X extends Extras = Extras>(
  grounder: Grounder<M, string, X>,
  queries: readonly Annotation[],
  features: FeatureStore,
  options?: Omit<FindOptions, 'id'> & X['options'],
): Promise<(Found<M> & X['found'])[]> {
  const answers = new Map<Annotation, Found<M> & X['found']>();
  for (const group of byVideo(queries)) {
    const [{ video, duration, origin }] = group;
    const index = await naming(origin, async () => grounder.index(await features.read(video, duration)));
    try {
      for (const query of group)
        answers.set(query, await naming(query.origin, () => index.find(query.query, { ...options, id: query.id })));
    } finally {
      index.dispose();
    }
  }
  return queries.map((query) => answers.get(query) as Found<M> & X['found']);
}
