import type { WeightType } from '@vtg/core';
import { type ModelFiles, openEncoder, type PretrainedEncoder } from '@vtg/models';
import type { Adapter } from '@vtg/models/internal';
import { warnOnConsole } from '../report/printable.js';
import { ensureBackend } from './backend.js';
import type { OpenTextModelOptions } from './options.js';

/**
 * Opens the encoder in a model's files, on our kernels or else through the ONNX adapter.
 *
 * @param storedDtype - The type of earlier work. It takes the place of the default.
 */
export async function encoderOf(
  files: ModelFiles,
  onnx: Adapter,
  options: OpenTextModelOptions,
  storedDtype?: WeightType,
): Promise<PretrainedEncoder> {
  const { settings, dtype, onWarning = warnOnConsole } = options;
  const prepare = (): Promise<void> => ensureBackend(options);
  const encoder = await openEncoder(files, { settings, dtype: dtype ?? storedDtype, onnx, prepare });
  // This is no error, as one option serves all of a finder's models.
  if (dtype !== undefined && dtype !== encoder.dtype)
    onWarning(`${files.location} runs from its ONNX export, which is ${encoder.dtype} and not ${dtype}.`);
  return encoder;
}
