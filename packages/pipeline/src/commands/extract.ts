import type { ExtractOptions } from '../extract/contracts.js';
import { extractFeatures } from '../extract/extract.js';
import { printable } from '../report/printable.js';
import { notice } from './annotation-files.js';
import { type EncoderFlags, withEncoderFlags } from './encoder-flags.js';
import { ProgressBar } from './progress-bar.js';

/** `vtg extract`. */
export async function extractCommand(inputs: readonly string[], flags: ExtractOptions & EncoderFlags): Promise<void> {
  const bar = new ProgressBar();
  const { written, kept, failed } = await extractFeatures(inputs, {
    ...withEncoderFlags(flags),
    onProgress: ({ unit, done, total }) => bar.show(unit, done, total),
  }).finally(() => bar.stop());
  console.log(printable(`Videos written to ${flags.out}: ${written}${kept > 0 ? `; already there: ${kept}` : ''}.`));
  for (const { message } of failed) notice(`Not extracted: ${message}`);
  if (failed.length > 0) process.exitCode = 1;
}
