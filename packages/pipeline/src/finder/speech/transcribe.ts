import type { Transcriber, WeightType } from '@vtg/core';
import { languageTag } from '../../subtitles/language.js';
import type { Cue, Media, WordOptions } from '../../video/contracts.js';
import { chooseSound, soundName } from '../../video/sound/tracks.js';
import type { Input, Journal, Speech } from '../contracts.js';
import type { Watch } from '../tracks.js';
import { isAudible } from './audible.js';
import { partsOf } from './parts.js';
import { encodeStretch, joined, NOTHING_YET, restoreTranscript, type Stretch } from './records.js';

/** Opens a transcriber when it is first needed. A pretrained one also has the type of its weights. */
export type OpenTranscriber = () => Promise<Transcriber & { readonly dtype?: WeightType }>;

type Options = Watch & WordOptions;

const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000;

/** Whether the sound track is silent. That takes all of it to tell, so it is kept. */
async function isSilent(media: Media, journal: Journal | undefined, options: Options): Promise<boolean> {
  if ((await restoreTranscript(journal)).isLast) return true;
  // Transcribing meets the same flaws, and warns of them.
  if (await isAudible(media, { ...options, onWarning: () => undefined })) return false;
  await journal?.append(encodeStretch({ ...NOTHING_YET, isLast: true }));
  return true;
}

/** Transcribes the sound after what is `known`, and keeps each stretch in the journal. */
async function transcribeRest(
  media: Media,
  transcriber: Transcriber,
  { known, journal }: { known: Stretch; journal?: Journal },
  { language: stated, onProgress, signal }: Options,
): Promise<Stretch> {
  const [from, total] = [known.until, Math.ceil(media.duration)];
  const warnings = new Set(known.warnings);
  const onWarning = (message: string): void => void warnings.add(message);
  let language = stated?.split('-')[0] ?? known.language;
  let [whole, waiting]: [Stretch, Cue[]] = [known, []];

  async function keep(until: number, isLast: boolean): Promise<void> {
    const stretch = { from: whole.until, until, cues: waiting, language, warnings: [...warnings], isLast };
    await journal?.append(encodeStretch(stretch));
    [whole, waiting] = [joined(whole, stretch), []];
    onProgress?.({ reads: 'speech', done: isLast ? total : Math.min(Math.floor(until), total - 1), total });
  }

  onProgress?.({ reads: 'speech', done: Math.min(Math.floor(from), total - 1), total });
  const sound = media.sound({ sampleRate: transcriber.sampleRate, from, language: stated, signal, onWarning });
  for await (const part of partsOf(transcriber, sound, { language, signal })) {
    language ??= part.language;
    for (const { start, end, text } of part.segments)
      waiting.push({ start: toMilliseconds(from + start), end: toMilliseconds(from + end), text });
    if (from + part.until > whole.until) await keep(from + part.until, false);
    signal?.throwIfAborted();
  }
  // A transcriber may answer a signal by simply ending.
  signal?.throwIfAborted();
  await keep(whole.until, true);
  return whole;
}

/** What is said in a file's sound. It opens no model for a silent track, and goes on from an earlier run. */
export async function transcribe(
  media: Media,
  journalOf: Input['transcript'],
  open: OpenTranscriber,
  options: Options,
): Promise<Speech> {
  const { duration, soundTracks } = media;
  const track = chooseSound(soundTracks, options.language);
  if (!track) return { duration, cues: [], notes: [] };
  const notes =
    soundTracks.length > 1 ? [`Of ${soundTracks.length} sound tracks, only ${soundName(track)} was read.`] : [];
  if (await isSilent(media, await journalOf?.(['silence', track.number]), options))
    return { duration, cues: [], notes };

  const transcriber = await open();
  const journal = await journalOf?.(['speech', transcriber.id, transcriber.dtype, track.number, options.language]);
  const known = await restoreTranscript(journal);
  const whole = known.isLast ? known : await transcribeRest(media, transcriber, { known, journal }, options);
  for (const warning of whole.warnings) options.onWarning?.(warning);
  const cues = whole.cues
    .filter(({ start, text }) => text !== '' && start < duration)
    .map((cue) => ({ ...cue, end: Math.min(cue.end, duration) }))
    .sort((a, b) => a.start - b.start);
  const language = cues.length > 0 ? (options.language ?? (whole.language && languageTag(whole.language))) : undefined;
  return { duration, cues, ...(language && { language }), notes };
}
