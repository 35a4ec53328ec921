import { env } from '@huggingface/transformers';
import { useFastBackend } from '@vtg/kernels';
import { createFinder } from '@vtg/pipeline';
import { openMedia } from '../../../../packages/pipeline/src/video/browser/media.ts';

// ONNX Runtime then takes the wasm file that the bundler wrote, and not the one on a CDN.
env.backends.onnx.wasm.wasmPaths = undefined;

/** The URL of a file that the app serves. */
const served = (name) => new URL(`../${name}`, location.href).href;
const fileOf = async (name) => new File([await (await fetch(served(name))).blob()], name);
const tinyFinder = (options) => createFinder({ clip: served('clip'), text: served('text'), ...options });

// The tests run inside this worker.
Object.assign(globalThis, { createFinder, tinyFinder, useFastBackend, openMedia, served, fileOf });
postMessage('ready');
