/**
 * Pretrained networks as ordinary modules, filled from Hugging Face's own files.
 *
 * @packageDocumentation
 */

export type { DownloadProgress, ModelFiles, ModelFilesOptions } from './hub/model-files.js';
