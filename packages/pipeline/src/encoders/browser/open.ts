import { fetchModelFiles, openEncoder, type PretrainedEncoder } from '@vtg/models';
import { onnxAdapter } from '../../onnx/adapter.js';
import { browserHost } from '../../onnx/browser.js';
import { ensureBackend } from '../backend.js';
import type { OpenTextModelOptions } from '../options.js';

/** Opens an encoder by its name on the Hugging Face hub, or by its folder's URL. It has the ID that it has in Node. */
export async function openPretrained(model: string, options: OpenTextModelOptions): Promise<PretrainedEncoder> {
  const { settings, hub, onDownload } = options;
  return openEncoder(await fetchModelFiles(model, { hub, onDownload }), {
    settings,
    prepare: () => ensureBackend(options),
    onnx: onnxAdapter(browserHost),
  });
}
