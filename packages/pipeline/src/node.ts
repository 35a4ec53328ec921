export { type OpenTextModelOptions, openTextModel, type TextModel } from './encoders/node/text-model.js';
