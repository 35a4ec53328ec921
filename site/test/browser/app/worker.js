import { createFinder } from '@vtg/pipeline';
import { expose } from 'comlink';
import { openMedia } from '../../../../packages/pipeline/src/video/browser/media.ts';

/** The URL of a file that the app serves. */
const served = (name) => new URL(`../${name}`, location.href).href;
const fileOf = async (name) => new File([await (await fetch(served(name))).blob()], name);
const tinyFinder = (options) => createFinder({ clip: served('clip'), text: served('text'), speech: false, ...options });

// The tests run inside this worker.
Object.assign(globalThis, { createFinder, tinyFinder, openMedia, served, fileOf });
// biome-ignore lint/security/noGlobalEval: it is the source of a test's own function.
expose((code, argument) => globalThis.eval(code)(argument));
