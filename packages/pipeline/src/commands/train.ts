import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { trainModel } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { MODEL_FILE, readCheckpoint } from '../node/checkpoint-file.js';
import { hasUnfinishedReplacement, occupantOf, runFolder } from '../node/run-folder.js';
import { printable } from '../report/printable.js';
import { notice } from './annotation-files.js';
import { type BackendFlags, startBackend } from './backend.js';
import { findDefinition, readModelCode } from './definitions.js';
import { type SettingFlags, settingsOf } from './training/flag-settings.js';
import { FlagInputs, type InputFlags } from './training/inputs.js';
import { listScores, ProgressReport } from './training/progress.js';

export interface TrainFlags extends SettingFlags, InputFlags, BackendFlags {
  model: string;
  out: string;
  resume?: boolean;
  overwrite?: boolean;
  init?: string;
  stages?: number[];
}

const isSamePlace = (a: string, b: string): boolean =>
  existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);

/** `--init`, unless the run goes on: it then has all that it needs of it, and `--init` may be gone. */
async function readInit({
  init,
  out,
  resume,
  overwrite,
}: TrainFlags): Promise<{ path: string; bytes: Uint8Array } | undefined> {
  if (init === undefined || (resume && !existsSync(init) && existsSync(join(out, MODEL_FILE)))) return undefined;
  const checkpoint = await readCheckpoint(init);
  if (!overwrite || !isSamePlace(dirname(realpathSync(checkpoint.path)), out) || !occupantOf(out)) return checkpoint;
  throw new VtgError(
    'INVALID_ARGUMENT',
    '--init and --out are the same run, whose weights would be lost. Choose another --out.',
  );
}

/** Says what becomes of the run that is in `--out`. */
function describeOut({ out, resume, overwrite }: TrainFlags): string | undefined {
  if (resume ? hasUnfinishedReplacement(out) : overwrite && occupantOf(out))
    return `The earlier run in ${out} stays until this one has ended.`;
  return resume && !occupantOf(out) ? `${out} holds no run yet, so one is started.` : undefined;
}

/** `vtg train`. */
export async function trainCommand(flags: TrainFlags): Promise<void> {
  const out = runFolder(flags.out, flags);
  const definition = await findDefinition(flags.model);
  const settings = await settingsOf(flags, definition);
  const init = await readInit(flags);
  notice(`Using ${await startBackend(flags)}.`);
  const fate = describeOut(flags);
  if (fate) notice(fate);

  using inputs = new FlagInputs(flags);
  using progress = new ProgressReport();
  const { model, kept } = await trainModel({
    definition,
    ...settings,
    inputs: (needed) => inputs.open(needed),
    stages: flags.stages,
    init: init?.bytes,
    out,
    code: await readModelCode(flags.model),
    names: { train: flags.train, val: flags.val, init: init?.path },
    onProgress: (update) => progress.step(update),
    onEpoch: (epoch, trainer) => progress.epoch(epoch, trainer),
    onNotice: notice,
    onWarning: notice,
  });
  model.dispose();
  const scores = kept.validation ? ` Validation: ${listScores(kept.validation)}.` : '';
  const next = model.card.stage === undefined ? '' : ` To train the later stages, pass --init ${flags.out}.`;
  console.log(printable(`Kept epoch ${kept.epoch} in ${join(flags.out, MODEL_FILE)}.${scores}${next}`));
}
