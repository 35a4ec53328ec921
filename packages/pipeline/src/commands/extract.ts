import type { ExtractEstimate, ExtractOptions } from '../extract/contracts.js';
import { extractFeatures } from '../extract/extract.js';
import { byteSize } from '../report/byte-size.js';
import { printable } from '../report/printable.js';
import { notice } from './annotation-files.js';
import { type EncoderFlags, withEncoderFlags } from './encoder-flags.js';
import { ProgressBar } from './progress-bar.js';
import { clock } from './training/progress.js';

function describe({ videos, clips, seconds, bytes }: ExtractEstimate, skipSimilar = true): string {
  const sooner = skipSimilar ? ', or less where the picture stands still' : '';
  return `Videos to encode: ${videos}, with ${clips.toLocaleString('en')} clips. They need ${byteSize(bytes)} of disk space, and about ${clock(Math.max(seconds, 1))}${sooner}.`;
}

/** `vtg extract`. */
export async function extractCommand(inputs: readonly string[], flags: ExtractOptions & EncoderFlags): Promise<void> {
  const bar = new ProgressBar();
  const { written, kept, failed } = await extractFeatures(inputs, {
    ...withEncoderFlags(flags),
    onEstimate: (estimate) => notice(describe(estimate, flags.skipSimilar)),
    onProgress: ({ unit, done, total }) => bar.show(unit, done, total),
  }).finally(() => bar.stop());
  console.log(printable(`Videos written to ${flags.out}: ${written}${kept > 0 ? `; already there: ${kept}` : ''}.`));
  for (const { message } of failed) notice(`Not extracted: ${message}`);
  if (failed.length > 0) process.exitCode = 1;
}
