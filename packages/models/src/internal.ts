// What @vtg/pipeline needs, above all for its ONNX adapter. It is no public API, and may change in any release.

export { toHex } from './encoders/digest.js';
export type { Adapter, FrameNetwork, Networks, TextNetwork } from './encoders/networks.js';
export { OnDemand } from './encoders/on-demand.js';
export { readJson } from './hub/read.js';
export { readPreprocessing } from './image/preprocessing.js';
export type { StepLayout } from './vlm/family.js';
export { describeVisionTower, isVideoLanguageModel } from './vlm/load.js';
export { checkDtype, expectedDtype } from './weights/options.js';
