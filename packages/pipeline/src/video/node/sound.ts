import { VtgError } from '@vtg/metrics';
import { warnOnConsole } from '../../report/printable.js';
import type { SoundOptions } from '../contracts.js';
import { checkSoundOptions, type Packet, play } from '../sound/timeline.js';
import { chooseSound } from '../sound/tracks.js';
import { cutOff, MOST_LOST, noSound, SHORTFALL } from '../steps.js';
import { measureDuration } from './duration.js';
import { Log } from './log.js';
import type { Probed, Sound } from './probe.js';
import { inputArgs, stream } from './run.js';
import { keepClock } from './sampling.js';

/**
 * Writes a line with each packet's time and size, and then its samples. ffmpeg could fill the gaps itself, but it holds a
 * whole gap in memory, and pads from 0 again each time that the rate or the channels change.
 */
const OUTPUT = ['-c:a', 'pcm_f32le', '-f', 'tee', '[f=framecrc:flush_packets=1]pipe:1|[f=f32le:flush_packets=1]pipe:1'];

/** The filters that give one or two channels at a rate. */
export function mixFilters({ channels, hasLayout }: Sound, sampleRate: number): string[] {
  const side = (first: number): string =>
    Array.from({ length: Math.ceil((channels - first) / 2) }, (_, at) => `c${first + 2 * at}`).join('+');
  return [
    // These may be a recorder's microphones. ffmpeg would guess a layout, and drop the one that it takes for the bass.
    ...(channels > 2 && !hasLayout ? [`pan=stereo|c0<${side(0)}|c1<${side(1)}`] : []),
    `aresample=${sampleRate}:rematrix_maxval=1`,
    `aformat=channel_layouts=${channels === 1 ? 'mono' : 'stereo'}`,
  ];
}

/** Reads what `OUTPUT` writes. Its times count samples. */
async function* readPackets(chunks: AsyncIterable<Buffer>, rate: number, channels: 1 | 2): AsyncGenerator<Packet> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (let start = rest.indexOf('\n') + 1; start > 0; start = rest.indexOf('\n') + 1) {
      const line = rest.toString('latin1', 0, start);
      const [, , shown, , size = 0] = line.startsWith('#') ? [] : line.split(',').map(Number);
      if (rest.length < start + size) break;
      // The copy aligns the floats.
      const samples = new Float32Array(new Uint8Array(rest.subarray(start, start + size)).buffer);
      rest = rest.subarray(start + size);
      if (size > 0) yield { time: shown / rate, samples, channels };
    }
  }
}

async function* decode(file: Probed, track: Sound, options: SoundOptions): AsyncGenerator<Packet> {
  const { sampleRate, signal, onWarning = warnOnConsole } = options;
  const args = [
    ...(file.broadcast ? [] : ['-max_error_rate', String(MOST_LOST)]),
    ...inputArgs(file),
    ...['-map', `0:${track.index}`, '-af', mixFilters(track, sampleRate).join(','), ...OUTPUT],
    ...keepClock(file, true),
  ];
  const log = new Log();
  let end: number | undefined;
  for await (const packet of readPackets(stream('ffmpeg', args, signal, log), sampleRate, track.channels > 1 ? 2 : 1)) {
    end = packet.time + packet.samples.length / packet.channels / sampleRate;
    yield packet;
  }
  if (end === undefined && log.damage) throw new VtgError('BAD_INPUT', 'none of the sound could be decoded.');
  const { statedDuration = 0 } = file;
  if (!file.tellsCut && (end ?? 0) < statedDuration - SHORTFALL) {
    // The picture may go on after the sound.
    const measured = await measureDuration(file, signal);
    if (measured < statedDuration - SHORTFALL) throw cutOff(measured, statedDuration);
  }
  // Broadcasts have broken packets as a rule, at least at their ends.
  if (file.broadcast) return;
  if (log.hasShortPacket && !log.guessesDuration) throw new VtgError('BAD_INPUT', 'the file is cut off.');
  // A WAV that was written to a pipe also promises more than it has.
  if (log.hasShortPacket) onWarning(`The file may be cut off. Its sound ends at ${(end ?? 0).toFixed(1)} s.`);
  else if (log.damage)
    onWarning(`Part of the sound is damaged, and is heard as a player plays it (ffmpeg: ${log.damage}).`);
}

/** The pieces of `Media.sound`. */
export async function* decodeSound(
  file: Probed,
  duration: number,
  options: SoundOptions,
): AsyncGenerator<Float32Array> {
  checkSoundOptions(options);
  const track = chooseSound(file.sounds, options.language, options.track);
  if (!track) throw noSound();
  yield* play(decode(file, track, options), duration, options);
}
