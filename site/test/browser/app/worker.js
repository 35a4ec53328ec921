import { createFinder } from '@vtg/pipeline';
import { openMedia } from '../../../../packages/pipeline/src/video/browser/media.ts';

/** The URL of a file that the app serves. */
const served = (name) => new URL(`../${name}`, location.href).href;
const fileOf = async (name) => new File([await (await fetch(served(name))).blob()], name);
const tinyFinder = (options) => createFinder({ clip: served('clip'), text: served('text'), ...options });

// The tests run inside this worker.
Object.assign(globalThis, { createFinder, tinyFinder, openMedia, served, fileOf });
postMessage('ready');
