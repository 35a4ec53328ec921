export { type OpenFeaturesOptions, openFeatures } from './node/features.js';
export { folderSource } from './node/folder-source.js';
export { type OpenTextOptions, openText } from './node/text.js';
