import { dirname } from 'node:path';
import { checkExamples, type Example, type Found, findAll, loadModel, type ModelCard, Rng } from '@vtg/core';
import { expectAnswering, expectVideoEncoder, naming, needsLanguageModel, trainedDtype } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { holding, locateText, textFlag } from '../encoders/node/text-source.js';
import { builtInModels } from '../models.js';
import { readCheckpoint } from '../node/checkpoint-file.js';
import { locateEncoders } from '../node/places.js';
import { hasUnfinishedReplacement } from '../node/run-folder.js';
import { writeWholeFile } from '../node/write-file.js';
import { notice, readAnnotations } from './annotation-files.js';
import { type BackendFlags, startBackend } from './backend.js';
import { findDefinition } from './definitions.js';
import { warnOfOtherCode } from './model-file/trained-code.js';
import { expectFreeToWrite } from './prediction-file.js';
import { candidatesFor, type PredictionFormat, toLine } from './prediction-lines.js';
import { openQueryEncoder, openVideoFeatures, type SourceFlags } from './sources.js';
import { expectKnownSentences, expectOwnIds } from './token-sentences.js';

export interface PredictFlags extends SourceFlags, BackendFlags {
  queries: string;
  out?: string;
  model?: string;
  format?: PredictionFormat;
  top: number;
  overlap: number;
  seed?: number;
  temperature?: number;
  answerTokens?: number;
}

const invalid = (message: string): VtgError => new VtgError('INVALID_ARGUMENT', message);

function lostEncoder({ text: { id, location } }: ModelCard, isLanguageModel: boolean): never {
  const fault = location ? `came from ${location}, which cannot be found any more` : 'is not named by its checkpoint';
  const flag = isLanguageModel ? '--reasoner' : '--text';
  throw new VtgError('NOT_FOUND', `The model's text encoder, ${id}, ${fault}. Give its place with ${flag}.`);
}

/** Answers the queries of a file with a run's model. */
export async function predict(run: string, flags: PredictFlags): Promise<{ example: Example; found: Found }[]> {
  const { card, bytes, path } = await readCheckpoint(run);
  await naming(path, () => expectAnswering(card));
  if (!(flags.overlap >= 0 && flags.overlap <= 1))
    throw invalid(`--overlap must be from 0 to 1, but is ${flags.overlap}.`);
  if (flags.temperature !== undefined && flags.seed === undefined)
    throw invalid('--temperature is for sampling, which needs --seed.');
  const models: typeof builtInModels = flags.model === undefined ? builtInModels : [await findDefinition(flags.model)];
  const definition = models.find(({ kind }) => kind === card.kind);
  if (!definition)
    throw invalid(`${path} holds a model of the kind "${card.kind}". Give the file that defines it with --model.`);
  const isLanguageModel = needsLanguageModel(definition, card.options);
  const moved = textFlag(flags, isLanguageModel);
  const places = await locateEncoders(card, { checkpoint: path, cache: flags.cache });
  const location = moved === undefined ? (places.text ?? lostEncoder(card, isLanguageModel)) : locateText(moved);
  if (flags.out !== undefined) {
    const paths = [flags.queries, flags.durations, flags.model, location, path, ...flags.features];
    await expectFreeToWrite(flags.out, { paths, run: dirname(path) });
  }
  if (card.skippedStages) notice(`${path} was trained without some of its stages: ${card.skippedStages.join(', ')}.`);
  if (hasUnfinishedReplacement(dirname(path)))
    notice(`${path} is the earlier run's: the one that --overwrite began there has not ended.`);
  await warnOfOtherCode(path, flags.model);

  await startBackend(flags);
  const annotations = await readAnnotations(flags.queries, flags);
  const stored = { ...card.text, model: places.text, dtype: trainedDtype(card) };
  const text = await openQueryEncoder(location, flags, isLanguageModel, stored);
  using _text = holding(text);
  if (location === card.text.location) expectOwnIds(annotations, card.text.queries);
  using model = await naming(path, () => loadModel(bytes, { models, encoders: [text] }));
  const features = await openVideoFeatures(flags, card.video, isLanguageModel);
  await naming(features.location, () => expectVideoEncoder(card, features));
  const { examples, warnings } = await checkExamples(annotations, { features, text }, card.preprocessing.maxTokens);
  for (const warning of warnings) notice(`${flags.queries}: ${warning}`);
  await expectKnownSentences(annotations, text, flags, card.text.sentences);
  await text.unload?.();
  const { overlap, answerTokens, seed, temperature } = flags;
  const sampling = seed === undefined ? undefined : { rng: new Rng(seed), temperature };
  const answers = await findAll(model, examples, features, {
    limit: candidatesFor(flags),
    overlap,
    answerTokens,
    sampling,
  });
  return examples.map((example, at) => ({ example, found: answers[at] }));
}

/** `vtg predict`. */
export async function predictCommand(run: string, flags: PredictFlags): Promise<void> {
  const answers = await predict(run, flags);
  const lines = answers.map(({ example, found }) => toLine(example, found, flags)).join('');
  const { out } = flags;
  if (out === undefined) return void process.stdout.write(lines);
  await writeWholeFile(out, lines);
  notice(`Wrote ${answers.length} predictions to ${out}.`);
}
