// What `@vtg/library` shares with the finder. It is not public, and may change in any release.
export { DEFAULT_TEXT, MULTILINGUAL_TEXT } from './encoders/defaults.js';
export { Calls } from './finder/calls.js';
export { isSetupFault } from './finder/encoders.js';
export { checkOptions, checkSearch, DEFAULT_TOP } from './finder/options.js';
export { withWords } from './finder/spoken.js';
export { fromVectors } from './finder/vectors.js';
export { lockFolder } from './node/lock.js';
export { warnOnConsole } from './report/printable.js';
export { isSubtitleName } from './subtitles/formats.js';
export { listMedia, statInput } from './video/node/files.js';
export { isSoundName, labelsOf, stemsOf } from './video/node/names.js';
export { sidecarsOf } from './video/node/sidecars.js';
