import type { ModelFiles, ModelFilesOptions } from '../model-files.js';
import { folderFiles } from './folder-files.js';

/** Opens the files of a pretrained model in a folder. */
export async function openModelFiles(model: string, _options: ModelFilesOptions = {}): Promise<ModelFiles> {
  return folderFiles(model);
}
