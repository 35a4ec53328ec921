import type { Preset } from '../contracts.js';
import type { ModelCard } from '../model/checkpoint.js';
import type { EpochRecord, TrainerState } from '../train/contracts.js';
import { bestEpoch, hasEnded } from '../train/selection.js';
import { type TrainerSettings, trainerSettings } from '../train/settings.js';
import type { RunFiles } from './contracts.js';
import type { Digests } from './digests.js';
import { SavedRun } from './saved-run.js';
import { KEEP_LAST } from './stages.js';

/** What one stage of a run has logged. */
export interface StageHistory {
  /** As in a card: `undefined` for the stage on queries. */
  readonly stage?: number;
  readonly settings: TrainerSettings;
  readonly log: readonly EpochRecord[];
  readonly kept?: EpochRecord;
  /** Left out unless they were asked for, and the stage's state has them. */
  readonly curves?: TrainerState['curves'];
}

/** What a saved run has done so far. */
export interface RunHistory {
  readonly card: ModelCard;
  readonly digests: Digests;
  readonly settings: Preset;
  readonly stages: readonly StageHistory[];
  readonly hasEnded: boolean;
}

/** Reads a run without its model's definition, and so without running any code. Gives `undefined` if there is no run. */
export async function readHistory(
  location: string,
  files: Pick<RunFiles, 'read' | 'locate'>,
  { withCurves = false } = {},
): Promise<RunHistory | undefined> {
  const saved = new SavedRun(location, files as RunFiles);
  const record = await saved.readRecord();
  if (!record) return undefined;
  const { card, digests, stages: numbers = [undefined] } = record;
  const settings = record.settings ?? (await saved.readSections());
  const epochs = await saved.readLog();
  const stages: StageHistory[] = [];
  for (const number of numbers) {
    const stage = number === numbers.at(-1) ? card.stage : number;
    const own = trainerSettings({
      ...settings.trainer,
      ...(number && settings[`stage${number}`]),
      ...(stage && KEEP_LAST),
    });
    const log = epochs.filter((epoch) => epoch.stage === number);
    const curves = withCurves ? (await saved.readState(stage))?.curves : undefined;
    stages.push({ stage, settings: own, log, kept: bestEpoch(log, own), curves });
  }
  return { card, digests, settings, stages, hasEnded: stages.every(({ log, settings }) => hasEnded(log, settings)) };
}
