import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { Encoders } from '../finder/encoders.js';
import { nodePlatform } from '../finder/node/platform.js';
import { checkOptions } from '../finder/options.js';
import { isSubtitleName } from '../subtitles/formats.js';
import { isSoundName, isVideoName } from '../video/node/files.js';
import { statInput } from '../video/node/input.js';
import { extractCaptions } from './captions.js';
import type { Extracted, ExtractOptions } from './contracts.js';
import { extractVideos } from './videos.js';

/** A file that ends in `.json` holds captions here, and not a transcript. */
async function isMedia(path: string): Promise<boolean> {
  const isFolder = (await naming(path, () => statInput(path))).isDirectory();
  return isFolder || isVideoName(path) || isSoundName(path) || (isSubtitleName(path) && !/\.json$/i.test(path));
}

/**
 * Turns videos, subtitles or timed captions into a folder of features, as `vtg extract` does. It goes on past a video that
 * cannot be read, and a repeat makes only what is missing, damaged or changed.
 *
 * @param inputs - Videos, subtitles and folders of them; or JSON Lines files of `{ vid, captions }`.
 * @example
 * const { written, failed } = await extractFeatures(['talk.mp4'], { out: 'talk-features' });
 */
export async function extractFeatures(inputs: readonly string[], options: ExtractOptions): Promise<Extracted> {
  if (!Array.isArray(inputs) || inputs.length === 0 || typeof options?.out !== 'string')
    throw new VtgError('INVALID_ARGUMENT', 'extractFeatures: give a list of paths, and the option out.');
  if (options.clip !== undefined && options.text !== undefined)
    throw new VtgError('INVALID_ARGUMENT', 'A folder of features holds frames or words: give clip or text, not both.');
  const { reasoner } = options;
  if (reasoner !== undefined && (typeof reasoner !== 'string' || reasoner === '' || (options.clip ?? options.text)))
    throw new VtgError(
      'INVALID_ARGUMENT',
      "reasoner must be a model's name or folder, and takes the place of clip and text.",
    );
  checkOptions(options);
  const captions: string[] = [];
  for (const path of inputs) if (!(await isMedia(path))) captions.push(path);
  if (captions.length > 0 && captions.length < inputs.length)
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${captions[0]} is no video by its name, and files of captions need a command of their own.`,
    );
  if (captions.length > 0 && reasoner !== undefined)
    throw new VtgError('INVALID_ARGUMENT', `${captions[0]} is no video by its name, and --reasoner reads only frames.`);
  const encoders = new Encoders(nodePlatform(options));
  const extract = captions.length > 0 ? extractCaptions : extractVideos;
  return extract(inputs, options, encoders).finally(() => encoders.dispose());
}
