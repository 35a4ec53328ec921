import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeVideo } from '../../../packages/pipeline/test/make-video.js';
import { TINY_CLIP } from '../../../packages/pipeline/test/tiny-clip.js';
import { folderWith } from '../../../test/scratch.js';

const BIN = join(import.meta.dirname, '../../../packages/pipeline/bin/vtg.js');
const COLOURS = ['red', 'blue', 'yellow', 'white'];
const SMALL = ['dim=16', 'heads=2', 'dropout=0', 'temporalLayers=1', 'evidenceLayers=1', 'batchSize=4'];
const SCHEDULE = ['stage1.minBatches=3', 'stage2.minBatches=20', 'stage3.epochs=15', 'stage3.weightDecay=0.01'];

/** Goes from colour videos of 20 s through `vtg extract` and `vtg train` to an F2G in `out`. `cache` remembers its encoder. */
export function trainRun(out, cache) {
  const cwd = folderWith();
  mkdirSync(join(cwd, 'videos'));
  const lines = [3, 5, 7, 9].flatMap((cut, vid) => {
    const cuts = [0, cut, 12 + vid, 20];
    const scenes = [0, 1, 2].map((at) => [COLOURS[(vid + at) % 4], cuts[at + 1] - cuts[at]]);
    makeVideo(join(cwd, `videos/${vid}.mp4`), scenes);
    return scenes.map(([query], at) =>
      JSON.stringify({
        qid: 3 * vid + at,
        vid: `${vid}`,
        duration: 20,
        query,
        relevant_windows: [cuts.slice(at, at + 2)],
      }),
    );
  });
  writeFileSync(join(cwd, 'train.jsonl'), lines.join('\n'));
  const vtg = (...args) =>
    execFileSync(process.execPath, [BIN, ...args, '--cache', cache, '--threads', '1'], { cwd, stdio: 'pipe' });
  vtg('extract', 'videos', '--clip', TINY_CLIP, '--out', 'features');
  const data = ['--train', 'train.jsonl', '--val', 'train.jsonl', '--features', 'features', '--text', TINY_CLIP];
  vtg(
    'train',
    '--model',
    'f2g',
    ...data,
    ...[...SMALL, ...SCHEDULE].flatMap((setting) => ['--set', setting]),
    '--out',
    out,
  );
}
