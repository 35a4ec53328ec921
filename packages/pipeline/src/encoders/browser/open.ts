import type { WeightType } from '@vtg/core';
import { fetchModelFiles, type PretrainedEncoder, type PretrainedTranscriber } from '@vtg/models';
import { onnxAdapter } from '../../onnx/adapter.js';
import { browserHost } from '../../onnx/browser.js';
import { encoderOf } from '../encoder-of.js';
import type { OpenTextModelOptions, RuntimeOptions } from '../options.js';
import { transcriberOf } from '../transcriber-of.js';

/** Opens an encoder by its name on the Hugging Face hub, or by its folder's URL. It has the ID that it has in Node. */
export async function openPretrained(
  model: string,
  options: OpenTextModelOptions,
  storedDtype?: WeightType,
): Promise<PretrainedEncoder> {
  const { hub, onDownload } = options;
  return encoderOf(await fetchModelFiles(model, { hub, onDownload }), onnxAdapter(browserHost), options, storedDtype);
}

/** The same for a speech model. */
export async function openSpeechModel(model: string, options: RuntimeOptions): Promise<PretrainedTranscriber> {
  const { hub, onDownload } = options;
  return transcriberOf(await fetchModelFiles(model, { hub, onDownload }), options);
}
