import type { EncoderSettings } from '@vtg/core';
import type { DownloadProgress } from '@vtg/models';
import type { RuntimeOptions } from '../encoders/options.js';
import { notice } from './annotation-files.js';
import { ProgressBar } from './progress-bar.js';

/** The flags that replace a sentence model's own settings. */
export interface EncoderFlags extends Pick<EncoderSettings, 'pooling' | 'queryPrefix' | 'passagePrefix'> {
  readonly maxSeqLength?: number;
}

/** Smaller downloads pass without a word. */
const SHOWN_BYTES = 5e6;

function downloadShower(): (progress: DownloadProgress) => void {
  const bar = new ProgressBar(true);
  const announced = new Set<string>();
  return ({ model, done, total }) => {
    if (total < SHOWN_BYTES) return;
    const megabytes = Math.round(total / 1e6);
    const line = `Downloading ${model}: ${megabytes} MB, once.`;
    if (!announced.has(line)) notice(line);
    announced.add(line);
    bar.show('MB', done < total ? Math.min(Math.floor(done / 1e6), megabytes - 1) : megabytes, megabytes);
  };
}

/** Adds what the library takes for these flags, and has downloads and warnings shown on stderr, each once. */
export function withEncoderFlags<Flags extends EncoderFlags>(
  flags: Flags,
): Flags & RuntimeOptions & { textSettings: EncoderSettings } {
  const { pooling, maxSeqLength: maxTokens, queryPrefix, passagePrefix } = flags;
  const given = Object.entries({ pooling, maxTokens, queryPrefix, passagePrefix }).filter(
    ([, value]) => value !== undefined,
  );
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (!warned.has(message)) notice(message);
    warned.add(message);
  };
  return { ...flags, textSettings: Object.fromEntries(given), onDownload: downloadShower(), onWarning };
}
