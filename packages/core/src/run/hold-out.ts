import { sourceOfClip, VtgError } from '@vtg/metrics';
import type { Example } from '../data/examples.js';
import { Rng } from '../ops/rng.js';

/** What stays on one side of a hold-out. Runs of version 1 went by the video. */
export type HoldOutUnit = 'group' | 'video';

/** Each video's group: the first that its examples give, else the source that its name tells, else the video itself. */
export function groupsOf(examples: readonly Example[]): Map<string, string> {
  const given = new Map<string, string>();
  for (const { video, group } of examples) if (group !== undefined && !given.has(video)) given.set(video, group);
  return new Map(examples.map(({ video }) => [video, given.get(video) ?? sourceOfClip(video) ?? video]));
}

/** The videos of a seeded tenth of the groups, and a sentence that says so. */
export function holdOut(
  name: string,
  examples: readonly Example[],
  { seed, unit }: { readonly seed: number; readonly unit: HoldOutUnit },
): { videos: Set<string>; summary: string } {
  const groupOf = unit === 'group' ? groupsOf(examples) : new Map(examples.map(({ video }) => [video, video]));
  const groups = [...new Set(groupOf.values())].sort();
  if (groups.length < 2) {
    const what = groupOf.size > 1 ? `group of videos, ${groups[0]}` : 'video';
    throw new VtgError('BAD_INPUT', `${name} has only one ${what}, so none can be held out. Give --val.`);
  }
  const count = Math.max(1, Math.round(groups.length / 10));
  const held = new Set(new Rng(seed).fork('hold-out').shuffled(groups).slice(0, count));
  const videos = new Set([...groupOf].filter(([, group]) => held.has(group)).map(([video]) => video));
  const grouped = groups.length < groupOf.size ? `: ${count} of its ${groups.length} groups` : '';
  return {
    videos,
    summary: `${name}: there is no --val, so ${videos.size} of its ${groupOf.size} videos are held out${grouped}.`,
  };
}
