// `node child.mjs DB [FOLDER]`: a process for tests to kill. It works on the queue, or else adds the folder.
// It tells its parent of each batch of frames and each finished video.
import { openLibrary } from '@vtg/library';
import { rgbEncoder } from './rgb.mjs';

const [db, folder] = process.argv.slice(2);
const clip = rgbEncoder(async () => process.send('frames'));
const library = await openLibrary({ db, clip, skipSimilar: false, onWarning: () => {} });
const onProgress = ({ done }) => Number.isInteger(done) && process.send({ done });
await (folder ? library.add(folder, { onProgress }) : library.work({ lease: 1, untilEmpty: true }));
// It ends without closing the library, as a short program may.
process.disconnect();
