export { openLanguageModel } from './encoders/node/language-model.js';
export { type OpenTextModelOptions, openTextModel, type TextModel } from './encoders/node/text-model.js';
