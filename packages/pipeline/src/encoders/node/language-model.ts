import { naming } from '@vtg/core';
import { type LanguageModel, loadLanguageModel, readDecoderConfig, weightFiles } from '@vtg/f2g';
import type { ModelFilesOptions } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';

/**
 * Opens a language model of the Llama family on the active backend, for F2G's reasoner.
 *
 * @param model - A name on the Hugging Face hub, such as `HuggingFaceTB/SmolLM2-135M-Instruct`, which is downloaded once; or a folder.
 */
export async function openLanguageModel(model: string, options: ModelFilesOptions = {}): Promise<LanguageModel> {
  const files = await openModelFiles(model, options);
  return naming(model, async () => {
    await readDecoderConfig(files);
    await files.download(await weightFiles(files));
    return loadLanguageModel(files);
  });
}
