/**
 * A pretrained model's files in Node: from the Hugging Face hub, through its cache, or from a folder.
 *
 * @packageDocumentation
 */

export { cacheFolder } from './hub/node/cache-folder.js';
export { openModelFiles } from './hub/node/open.js';
