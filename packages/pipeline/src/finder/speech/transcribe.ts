import type { Transcriber } from '@vtg/core';
import { isSameLanguage, languageName, languageTag } from '../../subtitles/language.js';
import type { Media, SoundTrack } from '../../video/contracts.js';
import { rankSounds, soundName } from '../../video/sound/tracks.js';
import type { Input, Speech } from '../contracts.js';
import type { SourceOptions } from '../source.js';
import { isAudible } from './audible.js';
import { encodeStretch, NOTHING_YET, restoreTranscript, type Stretch } from './records.js';
import { transcribeRest } from './rest.js';

/** Opens a transcriber when it is first needed. */
export type OpenTranscriber = () => Promise<Transcriber>;

const NO_WORDS = 'No speech was heard in the sound.';
const BREAKS_OFF = 'The sound breaks off before its end, so the last of the speech may be missing.';

/** The best track that is not silent. It takes all of a silent one to tell, so that is kept. */
async function audibleTrack(
  media: Media,
  journalOf: Input['transcript'],
  { language, signal }: SourceOptions,
): Promise<SoundTrack | undefined> {
  for (const track of rankSounds(media.soundTracks, language)) {
    const journal = await journalOf?.(['silence', track.number]);
    if ((await restoreTranscript(journal)).isLast) continue;
    // Transcribing meets the same flaws, and warns of them.
    if (await isAudible(media, { track: track.number, signal, onWarning: () => undefined })) return track;
    await journal?.append(encodeStretch({ ...NOTHING_YET, isLast: true }));
  }
  return undefined;
}

/** The language in which most is said. */
function mainLanguage({ cues, language: last }: Stretch): string | undefined {
  const seconds = new Map<string, number>();
  for (const { start, end, language = last } of cues)
    if (language) seconds.set(language, (seconds.get(language) ?? 0) + end - start);
  const [[main] = []] = [...seconds].sort((a, b) => b[1] - a[1]);
  return main && languageTag(main);
}

function notesOnLanguage(heard?: string, stated?: string): string[] {
  if (!heard || !stated || isSameLanguage(heard, stated)) return [];
  return [
    `The speech seems to be in ${languageName(heard)}, but was written down as ${languageName(stated)}, so its words may be wrong. Leave out --language to have it detected.`,
  ];
}

/** What is said in a file's sound. It opens no model for silence, and goes on from an earlier run. */
export async function transcribe(
  media: Media,
  journalOf: Input['transcript'],
  open: OpenTranscriber,
  options: SourceOptions,
): Promise<Speech> {
  const { duration, soundTracks } = media;
  const track = await audibleTrack(media, journalOf, options);
  if (!track) return { duration, cues: [], notes: [] };

  const transcriber = await open();
  const journal = await journalOf?.(['speech', transcriber.id, track.number, options.language]);
  const known = await restoreTranscript(journal);
  const all = known.isLast ? known : await transcribeRest(media, transcriber, { track, known, journal }, options);
  for (const warning of all.warnings) options.onWarning(warning);
  const cues = all.cues
    .filter(({ start }) => start < duration)
    .map(({ start, end, text }) => ({ start, end: Math.min(end, duration), text }))
    .sort((a, b) => a.start - b.start);
  const heard = mainLanguage(all);
  const language = cues.length > 0 ? (options.language ?? heard) : undefined;
  const notes = [
    ...(soundTracks.length > 1 ? [`Of ${soundTracks.length} sound tracks, only ${soundName(track)} was read.`] : []),
    ...(all.isLast ? [] : [BREAKS_OFF]),
    ...(cues.length > 0 ? notesOnLanguage(heard, options.language) : [NO_WORDS]),
  ];
  return { duration, cues, ...(language && { language }), notes };
}
