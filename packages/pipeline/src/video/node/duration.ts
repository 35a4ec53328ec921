import { VtgError } from '@vtg/metrics';
import type { Probed } from './probe.js';
import { inputArgs, stream } from './run.js';

/** Finds where the last packet ends, by reading through the file without decoding it. */
export async function measureDuration(file: Probed, signal?: AbortSignal): Promise<number> {
  const maps = [file.video ?? [], file.sounds].flat().flatMap(({ index }) => ['-map', `0:${index}`]);
  // Not ffprobe's packets: ffmpeg's have the times that its frames will have, with jumps of the clock mended.
  const args = [...inputArgs(file), ...maps, '-c', 'copy', '-f', 'framecrc', 'pipe:1'];
  const secondsPerTick: number[] = [];
  let [end, rest] = [0, ''];
  for await (const chunk of stream('ffmpeg', args, signal)) {
    const lines = (rest + chunk.toString('latin1')).split('\n');
    rest = lines.pop() as string;
    for (const line of lines) {
      const base = /^#tb (\d+): (\d+)\/(\d+)/.exec(line)?.map(Number);
      if (base) secondsPerTick[base[1]] = base[2] / base[3];
      if (line.startsWith('#')) continue;
      const [track, decoded, shown, length] = line.split(',').map(Number);
      end = Math.max(end, (Math.max(decoded, shown) + length) * secondsPerTick[track]);
    }
  }
  if (!(end > 0)) throw new VtgError('BAD_INPUT', 'the file has a header but nothing to play.');
  return Math.round(end * 1e6) / 1e6;
}
