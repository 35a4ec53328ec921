import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { naming } from '@vtg/core/internal';
import { isSubtitleName, sidecarsOf, statInput } from '@vtg/pipeline/internal';
import type { Reading, Stamps, Version } from '../store/versions.js';

const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** A file counts as changed when its size or its time of change does, or those of any subtitles beside it. */
export async function stampsOf(path: string, reading: Reading): Promise<Stamps> {
  const { frames, step, skipSimilar, language, speech } = reading;
  const { size, mtimeMs } = await naming(path, () => statInput(path, 'file'));
  const file = [path, size, Math.floor(mtimeMs), frames, step];
  // The finder warns of what cannot be read here.
  const sidecars = isSubtitleName(path) ? [] : await sidecarsOf(path, { onWarning: () => undefined });
  const subtitles = await Promise.all(
    sidecars.map(async (sidecar) => {
      const stats = await stat(sidecar.path).catch(() => undefined);
      return [sidecar.name, stats?.size, stats && Math.floor(stats.mtimeMs)];
    }),
  );
  return { frames: digest([file, skipSimilar]), words: digest([file, subtitles, language, speech]) };
}

/**
 * The reading that keeps what is stored of an unchanged file, if there is one. `frames: false` and `speech: false` only save
 * work, and to state the step that a video has is no change.
 */
export async function keepingStored(
  path: string,
  asked: Reading,
  stored: Version & { step: number },
): Promise<{ reading: Reading; stamps: Stamps } | undefined> {
  const { frames, step, skipSimilar, speech } = stored.reading;
  const keepsFrames: Reading = {
    ...asked,
    ...(asked.frames === false && { frames, skipSimilar, step: asked.step ?? step }),
    ...(asked.step === stored.step && { step }),
  };
  const keepsBoth = { ...keepsFrames, speech: asked.speech === false ? speech : asked.speech };
  const stamps = await stampsOf(path, keepsBoth);
  if (stamps.frames !== stored.stamps?.frames) return undefined;
  if (stamps.words === stored.stamps.words) return { reading: keepsBoth, stamps };
  return { reading: keepsFrames, stamps: await stampsOf(path, keepsFrames) };
}
