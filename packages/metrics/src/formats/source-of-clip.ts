/**
 * The video that a clip was cut from, if the clip is named as in QVHighlights: `SOURCE_START_END`, in seconds with a point.
 *
 * @example
 * sourceOfClip('NUsG9BgSes0_210.0_360.0'); // 'NUsG9BgSes0'
 */
export function sourceOfClip(video: string): string | undefined {
  return /^(.+)_\d+\.\d+_\d+\.\d+(?:\.\w+)?$/.exec(video)?.[1];
}
