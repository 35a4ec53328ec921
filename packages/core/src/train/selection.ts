import { VtgError } from '@vtg/metrics';
import type { EpochRecord } from './contracts.js';
import type { TrainerSettings } from './settings.js';

type Selection = Pick<TrainerSettings, 'select' | 'patience' | 'leadIn' | 'epochs'>;

/** The epoch whose weights are kept, once there is one past the lead-in. Of equal scores, the earliest stays. */
export function bestEpoch<E extends EpochRecord>(log: readonly E[], { select, leadIn }: Selection): E | undefined {
  const counted = log.slice(leadIn);
  const scoreOf = ({ validation }: EpochRecord): number => validation?.[select] ?? -Infinity;
  if (select === 'last' || !counted.at(-1)?.validation) return counted.at(-1);
  return counted.reduce((best, epoch) => (scoreOf(epoch) > scoreOf(best) ? epoch : best));
}

/** Whether a run with this log trains no further: it has had all its epochs, or has run out of patience. */
export function hasEnded(log: readonly EpochRecord[], settings: Selection): boolean {
  const { patience, leadIn, epochs } = settings;
  const sinceBest = log.length - (bestEpoch(log, settings)?.epoch ?? log.length);
  return log.length >= leadIn + epochs || (patience > 0 && sinceBest >= patience);
}

/** Throws unless the scores have the one that chooses the epoch. */
export function expectSelectable(validation: Readonly<Record<string, number>>, { select }: Selection): void {
  if (select === 'last' || Number.isFinite(validation[select])) return;
  throw new VtgError(
    'INVALID_ARGUMENT',
    `The setting select names "${select}", but validation gives ${JSON.stringify(validation)}.`,
  );
}

/** Throws if early stopping is asked for, and has no score to watch. */
export function expectWatchedScore({ select, patience }: Selection, validates: boolean): void {
  if (patience === 0 || (validates && select !== 'last')) return;
  const lack = validates ? 'select is "last". Set select to a score, such as mIoU' : 'there is no validation';
  throw new VtgError('INVALID_ARGUMENT', `The setting patience needs a score to watch, but ${lack}.`);
}
