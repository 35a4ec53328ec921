import type { EncoderSettings } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import { unsupported } from '../encoder-config.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson, readOptionalJson } from '../hub/read.js';
import type { Pooling } from './pooling.js';

const POOLINGS: readonly Pooling[] = ['mean', 'cls', 'lasttoken', 'max'];

/** The steps of a sentence-transformers model that are done here. Every sentence vector is normalised. */
const KNOWN_MODULES = ['Transformer', 'Pooling', 'Normalize'];

/** How a text becomes one vector. */
export interface TextSettings extends Required<Omit<EncoderSettings, 'runtime'>> {
  /** Whether a prefix's tokens are pooled too. */
  readonly poolsPrefix: boolean;
}

const limit = z.number().positive().catch(Infinity);
const prefix = z.string().optional().catch(undefined);
const modules = z.array(z.object({ type: z.string(), path: z.string() })).catch([]);
const prompts = z.object({ query: prefix, document: prefix, passage: prefix, corpus: prefix }).catch({});

/** The pooling that a configuration names, as one `pooling_mode` or as a flag for each. */
function parsePooling(config: Record<string, unknown>): Pooling {
  const flagged = Object.keys(config)
    .filter((key) => key.startsWith('pooling_mode_') && config[key] === true)
    .map((key) => key.replace(/^pooling_mode_|_tokens?$/g, ''));
  const named = [config.pooling_mode ?? flagged].flat().join(' and ');
  const pooling = POOLINGS.find((known) => known === named);
  if (!pooling) throw unsupported(`${named || 'no'} pooling, and not one of ${POOLINGS.join(', ')}`);
  return pooling;
}

async function readModules(files: ModelFiles): Promise<{ kind: string; path: string }[]> {
  const listed = modules.parse(await readOptionalJson(files, 'modules.json'));
  return listed.map(({ type, path }) => ({ kind: type.slice(type.lastIndexOf('.') + 1), path }));
}

/** A step of the model after its Transformer that is not done here, such as `Dense`. */
export async function extraModule(files: ModelFiles): Promise<string | undefined> {
  return (await readModules(files)).find(({ kind }) => !KNOWN_MODULES.includes(kind))?.kind;
}

/**
 * The settings that sentence-transformers would use for a model, under those that are `given`.
 *
 * @param positions - The most tokens that the network has positions for.
 */
export async function readTextSettings(
  files: ModelFiles,
  positions: number,
  given: EncoderSettings,
): Promise<TextSettings> {
  const poolingFolder = (await readModules(files)).find(({ kind }) => kind === 'Pooling')?.path ?? '1_Pooling';
  const [tokenizer, pooling, transformer, model] = await Promise.all([
    readJson(files, 'tokenizer_config.json'),
    readOptionalJson(files, `${poolingFolder}/config.json`),
    readOptionalJson(files, 'sentence_bert_config.json'),
    readOptionalJson(files, 'config_sentence_transformers.json'),
  ]);
  const most = Math.min(positions, limit.parse(tokenizer.model_max_length));
  if (given.maxTokens !== undefined && given.maxTokens > most)
    throw new VtgError(
      'INVALID_ARGUMENT',
      `maxTokens (--max-seq-length) is ${given.maxTokens}, and the model takes at most ${most} tokens.`,
    );
  const { query, document, passage, corpus } = prompts.parse(model?.prompts);
  return {
    pooling: given.pooling ?? (pooling ? parsePooling(pooling) : 'mean'),
    maxTokens: given.maxTokens ?? Math.min(most, limit.parse(transformer?.max_seq_length)),
    queryPrefix: given.queryPrefix ?? query ?? '',
    passagePrefix: given.passagePrefix ?? (document || passage || corpus || ''),
    lowerCase: given.lowerCase ?? transformer?.do_lower_case === true,
    poolsPrefix: pooling?.include_prompt !== false,
  };
}
