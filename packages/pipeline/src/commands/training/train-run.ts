import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type RankGroup, type RunFiles, type RunStore, type TrainedRun, trainModel } from '@vtg/core';
import { Ranks } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { MODEL_FILE, readCheckpoint } from '../../node/checkpoint-file.js';
import { openMpi } from '../../node/mpi.js';
import { hasSavedState, hasUnfinishedReplacement, occupantOf, runFolder } from '../../node/run-folder.js';
import { readSeeds, seedFolder } from '../../node/seeds-folder.js';
import { printable } from '../../report/printable.js';
import { notice } from '../annotation-files.js';
import { startBackend } from '../backend.js';
import { findDefinition, readModelCode } from '../definitions.js';
import { seedOf, settingsOf } from './flag-settings.js';
import { callFollowers, startRankBackend } from './followers.js';
import { FlagInputs } from './inputs.js';
import { Interruption } from './interruption.js';
import { listScores, ProgressReport } from './progress.js';
import { completeFlags, type GivenFlags, type RunFlags } from './run-flags.js';
import { saveFlags } from './saved-flags.js';

const isSamePlace = (a: string, b: string): boolean =>
  existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);

/** What `--init` means for a seed. From a folder of several seeds, each seed starts from its own. */
async function initOfSeed(init: string, seed: number): Promise<string> {
  const list = await readSeeds(init);
  if (!list) return init;
  const current = list.seeds.filter((other) => !list.outdated.includes(other));
  if (current.includes(seed)) return seedFolder(init, seed);
  throw new VtgError(
    'NOT_FOUND',
    `--init ${init} has no run of the seed ${seed}. Its seeds are: ${current.join(', ') || 'none yet'}. To start from one run, name its folder seed-N.`,
  );
}

/** The checkpoint of `--init`. */
async function readInit(
  { init, out, overwrite }: RunFlags,
  seed: number,
): Promise<{ path: string; bytes: Uint8Array } | undefined> {
  if (init === undefined) return undefined;
  const checkpoint = await readCheckpoint(await initOfSeed(init, seed));
  if (!overwrite || !isSamePlace(dirname(realpathSync(checkpoint.path)), out) || !occupantOf(out)) return checkpoint;
  throw new VtgError(
    'INVALID_ARGUMENT',
    '--init and --out are the same run, whose weights would be lost. Choose another --out.',
  );
}

/** Says what becomes of the run that is in `--out`. */
function describeOut({ out, resume, overwrite }: RunFlags): string | undefined {
  if (resume ? hasUnfinishedReplacement(out) : overwrite && occupantOf(out))
    return `The earlier run in ${out} stays until this one has ended.`;
  return resume && !occupantOf(out) ? `${out} holds no run yet, so one is started.` : undefined;
}

/** Does some more when the run is first saved, by when all its inputs have been read without fault. */
function onFirstSave(store: RunStore, work: (files: RunFiles) => Promise<void>): RunStore {
  async function open(ranks?: RankGroup): Promise<RunFiles> {
    const files = await store.open(ranks);
    return { ...files, remember: (card) => work(files).then(() => files.remember?.(card) ?? []) };
  }
  return { ...store, open };
}

/** What a run among several seeds is told. */
interface SeedOptions {
  /** Another seed's run, whose saved flags fill in for those that are left out. */
  readonly like?: string;
  onBegin?(): Promise<void>;
}

/** Trains one run as the flags say, and prints its progress and its result. */
export async function trainRun(given: GivenFlags, { like, onBegin }: SeedOptions = {}): Promise<TrainedRun['kept']> {
  const { flags, goesOn, id } = await completeFlags(given, like);
  const out = onFirstSave(runFolder(flags.out, flags), async (files) => {
    if (!(await saveFlags(flags, { folder: flags.out, files, id })))
      notice('The cache cannot be written, so --resume will need the paths of this command again.');
    await onBegin?.();
  });
  const definition = await findDefinition(flags.model);
  const settings = await settingsOf(flags, definition, goesOn);
  const init = goesOn ? undefined : await readInit(flags, seedOf(settings));
  const mpi = await openMpi();
  if (mpi) {
    callFollowers(mpi, { flags, settings });
    notice(`Using ${mpi.size} ranks. Rank 0 has ${await startRankBackend(flags, given, mpi)}.`);
    if (mpi.advice) notice(mpi.advice);
  } else notice(`Using ${await startBackend(flags)}.`);
  const fate = describeOut(flags);
  if (fate) notice(fate);

  using inputs = new FlagInputs(flags);
  using progress = new ProgressReport();
  using interruption = new Interruption();
  const { signal } = interruption;
  const { model, kept } = await trainModel({
    definition,
    ...settings,
    inputs: (needed) => inputs.open(needed),
    stages: flags.stages,
    init: init?.bytes,
    out,
    code: await readModelCode(flags.model),
    names: { train: flags.train, val: flags.val, init: init?.path },
    signal,
    ranks: mpi,
    onProgress(update) {
      interruption.listen();
      progress.step(update);
    },
    onEpoch: (epoch, trainer) => progress.epoch(epoch, trainer),
    onNotice: notice,
    onWarning: (message) => progress.warn(message),
  }).catch((error: unknown) => {
    // It may be another rank that got the signal.
    if (error !== signal.reason && !(mpi && Ranks.of(mpi)?.wereStopped)) throw error;
    progress[Symbol.dispose]();
    if (hasSavedState(flags.out))
      notice(`The run is saved in ${flags.out}. To go on, run vtg train --resume with the same --out.`);
    interruption.exitIfReceived();
    throw error;
  });
  model.dispose();
  const scores = kept.validation ? ` Validation: ${listScores(kept.validation)}.` : '';
  const next = model.card.stage === undefined ? '' : ` To train the later stages, pass --init ${flags.out}.`;
  console.log(printable(`Kept epoch ${kept.epoch} in ${join(flags.out, MODEL_FILE)}.${scores}${next}`));
  interruption.exitIfReceived();
  return kept;
}
