import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '@vtg/core/internal';
import { isBuiltInModel } from '../../models.js';
import { MODEL_FILE } from '../../node/checkpoint-file.js';
import { readExperiment } from '../../node/read-experiment.js';
import { FLAGS_FILE } from '../../node/run-folder.js';
import { notice } from '../annotation-files.js';
import { readModelCode } from '../definitions.js';

/**
 * Says so if a run is about to answer with other code than it trained with. Its weights may still fit, and give wrong answers.
 *
 * @param run - Its folder or its checkpoint.
 * @param model - What `--model` names.
 */
export async function warnOfOtherCode(run: string, model?: string): Promise<void> {
  const folder = basename(run) === MODEL_FILE ? dirname(run) : run;
  // A run of `trainModel` has the digest of whatever text its program gave.
  if (!existsSync(join(folder, FLAGS_FILE))) return;
  // Answering needs only the checkpoint, so damage to the other files must not stop it.
  const trained = (await readExperiment(folder).catch(() => undefined))?.runs[0];
  if (trained?.digests.code === undefined) return;
  const { card, digests } = trained;
  const code = model && (await readModelCode(model));
  if (code && (await sha256([code])) !== digests.code)
    notice(`${model} is not the code that ${folder} was trained with, so its answers may be wrong.`);
  if (!code && isBuiltInModel(card.kind))
    notice(
      `${folder} was trained with a file of your own, but the built-in ${card.kind} answers. Give that file with --model.`,
    );
}
