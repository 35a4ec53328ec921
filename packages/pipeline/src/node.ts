/**
 * Pretrained text and language models, from a folder or the Hugging Face hub, and the extraction of features.
 *
 * @packageDocumentation
 */

export { openLanguageModel } from './encoders/node/language-model.js';
export { openTextModel } from './encoders/node/text-model.js';
export type { OpenTextModelOptions } from './encoders/options.js';
export type { ExtractEstimate, Extracted, ExtractOptions, ExtractProgress } from './extract/contracts.js';
export { extractFeatures } from './extract/extract.js';
export { type MpiRanks, openMpi } from './node/mpi.js';
export { type RunFolderOptions, runFolder } from './node/run-folder.js';
export { type CutClipsOptions, cutClips } from './results/node/clips.js';
