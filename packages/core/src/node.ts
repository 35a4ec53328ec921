/**
 * Features and word vectors from files.
 *
 * @packageDocumentation
 */

export { type OpenFeaturesOptions, openFeatures } from './node/features.js';
export { folderSource } from './node/folder-source.js';
export { encodeManifest, MANIFEST_FILE, type Manifest, readManifest } from './node/manifest.js';
export { type OpenTextOptions, openText } from './node/text.js';
