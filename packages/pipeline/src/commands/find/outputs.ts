// What `vtg find` makes of its moments besides the answer: clips and chapters.
import { VtgError } from '@vtg/metrics';
import { expectWritable, writing } from '../../node/write-file.js';
import { formatChapters } from '../../results/chapters.js';
import { cutAll } from '../../results/node/clips.js';
import { isSubtitleName } from '../../subtitles/formats.js';
import { notice } from '../annotation-files.js';
import { textOutput } from '../text-output.js';
import type { Outcome } from './outcome.js';

export interface OutputFlags {
  clips?: string;
  vtt?: string;
  overwrite?: boolean;
  readonly language?: string;
}

function refuse(message: string): never {
  throw new VtgError('INVALID_ARGUMENT', message);
}

async function cutHits({ hits }: Outcome, folder: string, { overwrite, language }: OutputFlags): Promise<void> {
  const ranked = hits.map(({ video, moment: { start, end } }, at) => ({ video: video.file, start, end, rank: at + 1 }));
  for (const { video, rank } of ranked)
    if (isSubtitleName(video)) notice(`Moment ${rank} has no clip, as ${video} is only subtitles.`);
  const cuts = ranked.filter(({ video }) => !isSubtitleName(video));
  for (const path of await cutAll(cuts, folder, { overwrite, language })) notice(`Wrote ${path}.`);
}

/** Checks the flags before the search, and gives the function that writes the outputs after it. */
export async function planOutputs(
  { path, isFolder, query }: { path: string; isFolder: boolean; query: string },
  flags: OutputFlags,
): Promise<(outcome: Outcome) => Promise<void>> {
  const { clips, vtt, overwrite } = flags;
  if (clips !== undefined && !isFolder && isSubtitleName(path))
    refuse(`--clips needs a video or a sound file, but ${path} is subtitles.`);
  if (vtt !== undefined && isFolder) refuse(`--vtt writes the chapters of one video, but ${path} is a folder.`);
  if (vtt !== undefined && !/\.vtt$/i.test(vtt)) refuse(`--vtt ${vtt} must end in .vtt.`);
  if (clips !== undefined) await writing(clips, () => expectWritable(clips));
  const writeChapters = vtt === undefined ? undefined : await textOutput(vtt, overwrite);
  return async (outcome) => {
    const moments = outcome.hits.map(({ moment }) => moment);
    if (moments.length === 0 && (clips ?? vtt) !== undefined)
      return notice('There is no moment, so nothing is written.');
    if (clips !== undefined) await cutHits(outcome, clips, flags);
    await writeChapters?.(formatChapters(moments, { query }));
  };
}
