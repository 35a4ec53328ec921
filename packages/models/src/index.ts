/**
 * Pretrained networks as ordinary modules, filled from Hugging Face's own files.
 *
 * @packageDocumentation
 */

export { fetchModelFiles } from './hub/browser/open.js';
export type { DownloadProgress, ModelFiles, ModelFilesOptions } from './hub/model-files.js';
export { isModelName } from './hub/name.js';
