import { extname } from 'node:path';
import { VtgError } from '@vtg/metrics';
import type { FinderOptions } from '../finder/contracts.js';
import { createFinder } from '../index.js';
import { printableJson, printableLines } from '../report/printable.js';
import { formatSubtitles } from '../subtitles/format.js';
import { notice } from './annotation-files.js';
import type { BackendFlags } from './backend.js';
import { type EncoderFlags, withEncoderFlags } from './encoder-flags.js';
import { startNamedBackend } from './finder-backend.js';
import { ProgressBar } from './progress-bar.js';
import { textOutput } from './text-output.js';

const FORMATS = ['srt', 'vtt', 'json'] as const;
type Format = (typeof FORMATS)[number];

export interface TranscribeFlags
  extends Pick<FinderOptions, 'speech' | 'language' | 'dtype' | 'cache'>,
    Partial<BackendFlags>,
    EncoderFlags {
  out?: string;
  format?: Format;
  overwrite?: boolean;
}

function formatOf(out: string): Format {
  const format = FORMATS.find((name) => `.${name}` === extname(out).toLowerCase());
  if (format) return format;
  throw new VtgError('INVALID_ARGUMENT', `--out ${out} must end in .srt, .vtt or .json.`);
}

/** `vtg transcribe`. */
export async function transcribeCommand(path: string, flags: TranscribeFlags): Promise<void> {
  const { out } = flags;
  const format = out === undefined ? (flags.format ?? 'srt') : formatOf(out);
  const write = out === undefined ? undefined : await textOutput(out, flags.overwrite);
  await startNamedBackend(flags);
  const finder = await createFinder(withEncoderFlags(flags));
  const bar = new ProgressBar();
  const { cues, language, notes } = await finder
    .transcribe(path, { onProgress: ({ done, total }) => bar.show('seconds', done, total) })
    .finally(() => {
      bar.stop();
      return finder.dispose();
    });
  for (const note of cues.length + notes.length > 0 ? notes : ['The sound is silent.']) notice(note);
  const text = formatSubtitles(cues, format, { language });
  if (write) await write(text);
  else if (format === 'json') console.log(printableJson(JSON.parse(text)));
  else process.stdout.write(printableLines(text));
}
