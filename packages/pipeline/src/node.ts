/**
 * Pretrained text and language models, from a folder or the Hugging Face hub.
 *
 * @packageDocumentation
 */

export { openLanguageModel } from './encoders/node/language-model.js';
export { type OpenTextModelOptions, openTextModel, type TextModel } from './encoders/node/text-model.js';
export type { Embedded } from './encoders/text-network.js';
