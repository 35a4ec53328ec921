import { type ModelFiles, openTranscriber, type PretrainedTranscriber } from '@vtg/models';
import { ensureBackend } from './backend.js';
import type { RuntimeOptions } from './options.js';

/** Opens the speech model in a model's files. It starts a backend only once it has work. */
export const transcriberOf = (files: ModelFiles, options: RuntimeOptions): Promise<PretrainedTranscriber> =>
  openTranscriber(files, { dtype: options.dtype, prepare: () => ensureBackend(options) });
