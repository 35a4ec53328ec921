/**
 * Takes a page's `<video>` to a moment. It imports nothing, so a page with no bundler can load it as it is.
 *
 * @packageDocumentation
 */

/** Ends a player's last seek, which may still be under way. */
const lastSeeks = new WeakMap<HTMLMediaElement, AbortController>();

/** What a player's clock shows at the start of its file. */
const origins = new WeakMap<HTMLMediaElement, { source: string; time: number }>();

/**
 * The time of the picture that Chromium shows of a file with no sound, or else 0. If that file is Matroska,
 * it lets `currentTime` go to before the start, so only the picture tells where that is.
 */
function silentPictureTime(player: HTMLMediaElement): number {
  if (Reflect.get(player, 'webkitAudioDecodedByteCount') !== 0) return 0;
  try {
    const frame = new VideoFrame(player as HTMLVideoElement);
    const { timestamp } = frame;
    frame.close();
    return timestamp / 1e6;
  } catch {
    // There is no picture, or it is another site's and may not be read.
    return 0;
  }
}

/**
 * Takes a player to a time that a finder gave. Use it in place of setting `currentTime`.
 *
 * A finder counts from the start of the video. Some files, such as a piece cut from a recording, have a clock that starts
 * later than 0. Chromium's `currentTime` follows that clock, and Firefox's does not.
 *
 * @param player - It may still be loading its file.
 * @param seconds - From the start of the video.
 */
export function seekPlayer(player: HTMLMediaElement, seconds: number): void {
  lastSeeks.get(player)?.abort();
  const seek = new AbortController();
  lastSeeks.set(player, seek);
  const after = (event: string, next: () => void): void =>
    player.addEventListener(event, next, { once: true, signal: seek.signal });

  function findOrigin(): void {
    after('emptied', () => seek.abort());
    const known = origins.get(player);
    if (known?.source === player.currentSrc) {
      approach(known.time + seconds);
      return;
    }
    rewind(() => {
      // A picture that seems late may still be the one from before the seek.
      if (silentPictureTime(player) > player.currentTime) rewind(noteOrigin);
      else noteOrigin();
    });
  }

  function rewind(next: () => void): void {
    // The event may be that of an earlier seek.
    const onSeeked = (): void => (player.seeking ? after('seeked', onSeeked) : next());
    // A seek to before the start ends at the start.
    player.currentTime = 0;
    after('seeked', onSeeked);
  }

  function noteOrigin(): void {
    const time = Math.max(player.currentTime, silentPictureTime(player));
    origins.set(player, { source: player.currentSrc, time });
    approach(time + seconds);
  }

  /** No seek passes `duration`. For a late MP4, Chromium states the length there, and raises it as it reads on. */
  function approach(time: number): void {
    player.currentTime = time;
    if (time > player.duration) after('durationchange', () => approach(time));
  }

  if (player.readyState < player.HAVE_METADATA) after('loadedmetadata', findOrigin);
  else findOrigin();
}
