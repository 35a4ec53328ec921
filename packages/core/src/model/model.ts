import type { Annotation, Moment } from '@vtg/metrics';
import type {
  Extras,
  FeatureStore,
  Features,
  FindOptions,
  Found,
  Grounder,
  GroundingModel,
  IndexOptions,
  ModelDefinition,
  TextEncoder,
  VideoIndex,
} from '../contracts.js';
import { byVideo } from '../data/examples.js';
import { encodeQuery, expectFeatures, preprocess } from '../data/preprocess.js';
import { similarity } from '../data/similarity.js';
import { isModule } from '../nn/module.js';
import { expectNoStrayVariables, variableNames } from '../nn/stray-variables.js';
import { naming } from '../validate.js';
import { expectAnswering, expectTextEncoder, expectVideoEncoder } from './card.js';
import { decodeCheckpoint, encodeCheckpoint, type ModelCard } from './checkpoint.js';
import { isSameEncoder } from './encoder-id.js';
import { withNewFingerprint } from './fingerprint.js';
import { migrateCard, migrateCheckpoint } from './migrations.js';

/** A network with its preprocessing and its text encoder: stored features and a sentence in, moments out. */
export interface Model<M extends Moment = Moment, X extends Extras = Extras>
  extends Grounder<M, string, X>,
    Disposable {
  readonly card: ModelCard;
  /** The part that has weights, and that the trainer takes. */
  readonly network: GroundingModel<M, X>;
  /** The bytes of a checkpoint. */
  save(): Promise<Uint8Array>;
  dispose(): void;
}

/** Options of {@link createModel}. */
export interface CreateModelOptions<M extends Moment, X extends Extras = Extras> {
  readonly definition: ModelDefinition<object, M, X>;
  readonly card: ModelCard;
  readonly text: TextEncoder;
  /** Of the initial weights. */
  readonly seed?: number;
}

/** Builds the model that a card describes, with fresh weights. */
export async function createModel<M extends Moment, X extends Extras = Extras>({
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
    seed,
  });
  if (!isModule(network) || typeof network.loss !== 'function' || typeof network.index !== 'function') {
    throw new TypeError(
      `The definition of ${card.kind} must create a Module with loss and index, such as a SpanModel.`,
    );
  }

  expectNoStrayVariables(network, before);

  async function index(features: Features, options?: IndexOptions): Promise<VideoIndex<M, string, X>> {
    expectFeatures(features);
    expectVideoEncoder(card, features);
    const { preprocessing } = card;
    const video = await network.index(preprocess(features, preprocessing), options);
    const stored = preprocessing.similarity && { ...features, values: features.values.slice() };
    const dispose = (): void => video.dispose();
    const find = async (query: string, options?: FindOptions & X['options']): Promise<Found<M> & X['found']> => {
      const encoded = await encodeQuery(text, query, options?.id, preprocessing.maxTokens);
      return video.find(
        stored ? { ...encoded, similarity: similarity(stored, encoded, preprocessing) } : encoded,
        options,
      );
    };
    return {
      find,
      joinWindows: video.joinWindows?.bind(video),
      save: video.save?.bind(video),
      dispose,
      [Symbol.dispose]: dispose,
    };
  }

  const dispose = (): void => network.dispose();
  const save = async (): Promise<Uint8Array> => encodeCheckpoint({ card, weights: await network.weights() });
  return { card, network, index, save, dispose, [Symbol.dispose]: dispose };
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
  if (!definition) throw new Error(`the model is of the kind ${card.kind}, and no definition of that kind was given.`);
  const text = encoders.find(({ id, dim }) => isSameEncoder(id, card.text.id) && dim === card.text.dim) ?? encoders[0];
  if (!text) throw new Error(`the model needs the text encoder ${card.text.id}, and none was given.`);
  const model = await createModel({ definition, card, text, seed: 0 });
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
