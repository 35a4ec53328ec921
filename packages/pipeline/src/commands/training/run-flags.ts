import { VtgError } from '@vtg/metrics';
import { FLAGS_FILE, hasSavedState, resumedFile } from '../../node/run-folder.js';
import type { BackendFlags } from '../backend.js';
import type { SettingFlags } from './flag-settings.js';
import type { InputFlags } from './inputs.js';
import { LOST, recallFlags } from './saved-flags.js';

/** The flags of one run. */
export interface RunFlags extends SettingFlags, InputFlags, BackendFlags {
  model: string;
  out: string;
  resume?: boolean;
  overwrite?: boolean;
  init?: string;
  stages?: number[];
}

/** As the command line gave them, with no defaults. */
export type GivenFlags = Partial<RunFlags> & Pick<RunFlags, 'out'>;

/** A run's flags, with what is known of its past. */
export interface CompletedFlags {
  readonly flags: RunFlags;
  /** Whether the run has a saved state to go on from. */
  readonly goesOn: boolean;
  /** Of the saved flags that filled in for the others. */
  readonly id?: string;
}

/**
 * Fills in the flags that are left out.
 *
 * @param like - A run whose saved flags do so. Default: the one that is resumed.
 */
export async function completeFlags(given: GivenFlags, like?: string): Promise<CompletedFlags> {
  const { out, resume } = given;
  const goesOn = Boolean(resume) && hasSavedState(out);
  const source = like ?? (goesOn ? out : undefined);
  const saved = source === undefined ? undefined : await recallFlags(source, resumedFile(source, FLAGS_FILE));
  // A run that goes on has all that it needs of `--init`.
  const isNeeded = (flag: keyof RunFlags): boolean => flag !== 'cache' && !(flag === 'init' && goesOn);
  const lost = saved?.lost.find((flag) => isNeeded(flag) && given[flag] === undefined);
  if (lost === 'model')
    throw new VtgError(
      'NOT_FOUND',
      `${source} trains a model from a file of your own, which has moved or was used on another machine. A run never brings code, so give that file with --model.`,
    );
  if (lost)
    throw new VtgError('NOT_FOUND', `What ${source} had as --${lost} cannot be found. Give its place with --${lost}.`);

  const init = saved?.lost.includes('init') ? LOST : undefined;
  const { model, features, ...rest } = { backend: 'auto' as const, init, ...saved?.flags, ...given };
  if (model !== undefined && features !== undefined)
    return { flags: { ...rest, model, features }, goesOn, id: saved?.id };
  const needed = `${model === undefined ? '--model <name|file>' : '--features <path>'} is needed`;
  const reason = source === undefined ? `${out} holds no run to go on with` : `${source} has not saved its flags`;
  throw new VtgError(
    'INVALID_ARGUMENT',
    resume ? `${reason}, so ${needed}, with the rest of the command.` : `${needed}.`,
  );
}
