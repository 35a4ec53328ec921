import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  type Example,
  expectAnswering,
  expectVideoEncoder,
  type Found,
  findAll,
  loadModel,
  type ModelCard,
  naming,
  needsLanguageModel,
  Rng,
} from '@vtg/core';
import { isModelName } from '@vtg/models';
import { holding, locateText, openTextSource, textFlag } from '../encoders/node/text-source.js';
import { builtInModels } from '../models.js';
import { readCheckpoint } from '../node/checkpoint-file.js';
import { writeWholeFile } from '../node/write-file.js';
import { notice, readAnnotations } from './annotation-files.js';
import { type BackendFlags, startBackend } from './backend.js';
import { findDefinition } from './definitions.js';
import { candidatesFor, type PredictionFormat, toLine } from './prediction-lines.js';
import { expectOwnIds } from './query-ids.js';
import { checkAndReport, openVideoFeatures, type SourceFlags } from './sources.js';
import { RunFolder } from './training/run-folder.js';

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

function trainedLocation({ text: { id, location } }: ModelCard, isLanguageModel: boolean): string {
  if (location !== undefined && (isModelName(location) || existsSync(location))) return location;
  throw new Error(
    `The model's text encoder, ${id}, is not ${location ? `at ${location} any more` : 'named by its checkpoint'}. Give its place with ${isLanguageModel ? '--reasoner' : '--text'}.`,
  );
}

function expectFreeToWrite(out: string, inputs: readonly (string | undefined)[]): void {
  if (!existsSync(out)) return;
  if (statSync(out).isDirectory()) throw new Error(`--out ${out} is a folder, but predictions need a file.`);
  if (inputs.some((input) => input && existsSync(input) && realpathSync(input) === realpathSync(out))) {
    throw new Error(`--out ${out} is one of the inputs, which would be lost.`);
  }
}

/** Answers the queries of a file with a run's model. */
export async function predict(run: string, flags: PredictFlags): Promise<{ example: Example; found: Found }[]> {
  const { card, bytes, path } = await readCheckpoint(run);
  await naming(path, () => expectAnswering(card));
  if (flags.out !== undefined)
    expectFreeToWrite(flags.out, [
      flags.queries,
      flags.durations,
      flags.text ?? card.text.location,
      path,
      ...new RunFolder(dirname(path)).files(),
      ...flags.features,
    ]);
  if (!(flags.overlap >= 0 && flags.overlap <= 1))
    throw new Error(`--overlap must be from 0 to 1, but is ${flags.overlap}.`);
  if (flags.temperature !== undefined && flags.seed === undefined)
    throw new Error('--temperature is for sampling, which needs --seed.');
  await startBackend(flags);
  const models: typeof builtInModels = flags.model === undefined ? builtInModels : [await findDefinition(flags.model)];
  const definition = models.find(({ kind }) => kind === card.kind);
  if (!definition) {
    throw new Error(`${path} holds a model of the kind "${card.kind}". Give the file that defines it with --model.`);
  }
  const annotations = await readAnnotations(flags.queries, flags);
  const isLanguageModel = needsLanguageModel(definition, card.options);
  const moved = textFlag(flags, isLanguageModel);
  const location = moved === undefined ? trainedLocation(card, isLanguageModel) : locateText(moved);
  const text = await openTextSource(location, flags.textArray ?? card.text.array, flags, isLanguageModel);
  using _text = holding(text);
  if (location === card.text.location) expectOwnIds(annotations, card.text.queries);
  using model = await naming(path, () => loadModel(bytes, { models, encoders: [text] }));
  const { features } = await openVideoFeatures(flags, card.video);
  await naming(features.location, () => expectVideoEncoder(card, features));
  const examples = await checkAndReport(flags.queries, annotations, { features, text }, card.preprocessing.maxTokens);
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
