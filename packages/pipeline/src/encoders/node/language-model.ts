import { existsSync } from 'node:fs';
import { naming } from '@vtg/core';
import { folderSource } from '@vtg/core/node';
import { type LanguageModel, loadLanguageModel, readDecoderConfig, weightFiles } from '@vtg/f2g';
import { fetchFile, hubAddress } from './hub.js';
import { modelFolder, type OpenTextModelOptions } from './model-folder.js';
import { createWhole } from './whole-folder.js';

/** The configuration comes first, so that a model which cannot run is refused before its weights are fetched. */
function download(name: string, folder: string): Promise<void> {
  return createWhole(folder, async (scratch) => {
    const fetchAll = async (files: readonly string[], { needed }: { needed: boolean }): Promise<void> => {
      for (const file of files) {
        try {
          if (!(await fetchFile(name, file, scratch)) && needed) throw new Error('it is not there');
        } catch (cause) {
          throw new Error(
            `there is no such folder, and its ${file} could not be had from ${hubAddress()} (${(cause as Error).message}).`,
            { cause },
          );
        }
      }
    };
    await fetchAll(['config.json'], { needed: true });
    await readDecoderConfig(folderSource(scratch));
    await fetchAll(['chat_template.jinja', 'model.safetensors.index.json'], { needed: false });
    await fetchAll(['tokenizer.json', 'tokenizer_config.json', ...(await weightFiles(folderSource(scratch)))], {
      needed: true,
    });
  });
}

/**
 * Opens a language model of the Llama family on the active backend, for F2G's reasoner.
 *
 * @param model - A name on the Hugging Face hub, such as `HuggingFaceTB/SmolLM2-135M-Instruct`, which is downloaded once; or a folder.
 */
export async function openLanguageModel(
  model: string,
  options: Pick<OpenTextModelOptions, 'cache'> = {},
): Promise<LanguageModel> {
  const folder = modelFolder(model, 'language-models', options);
  return naming(model, async () => {
    if (!existsSync(folder)) await download(model, folder);
    return loadLanguageModel(folderSource(folder));
  });
}
