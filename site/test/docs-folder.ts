import { execFile } from 'node:child_process';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ffmpeg, makeVideo } from '../../packages/pipeline/test/make-video.js';
import { ROOT } from '../entries.mjs';

const SUBTITLES = `1
00:00:01,000 --> 00:00:08,000
Welcome, and thank you for coming.

2
00:00:12,000 --> 00:00:18,000
Someone opens the door.

3
00:00:22,000 --> 00:00:28,000
Now for the results, and what it all costs.
`;

/** Runs Node in the folder, and throws with its output if it fails. */
export function node(folder: string, ...args: string[]) {
  const env = { ...process.env, VTG_CACHE: join(folder, '.cache') };
  return promisify(execFile)(process.execPath, args, { cwd: folder, env, timeout: 240_000 });
}

/** A folder under a model's name stands in for it. SigLIP and the sentence models are real, and are downloaded once. */
function addTinyLanguageModels(folder: string): void {
  for (const [part, name] of [
    ['decoders', 'SmolLM2-135M-Instruct'],
    ['decoders/llama', 'SmolLM2-135M-Instruct'],
    ['vlms/smolvlm', 'SmolVLM2-256M-Video-Instruct'],
  ])
    cpSync(join(ROOT, 'packages/models/test/fixtures', part), join(folder, 'HuggingFaceTB', name), { recursive: true });
}

/** Fills a folder with the files that the programs name. */
export async function furnish(folder: string): Promise<void> {
  const at = (name: string): string => join(folder, name);
  const vtg = (line: string) => node(folder, join(ROOT, 'packages/pipeline/bin/vtg.js'), ...line.split(' '));
  symlinkSync(join(ROOT, 'node_modules'), at('node_modules'));
  writeFileSync(at('package.json'), '{ "type": "module" }');
  addTinyLanguageModels(folder);

  writeFileSync(at('talk.srt'), SUBTITLES);
  makeVideo(
    at('talk.mp4'),
    ['red', 'green', 'blue'].map((colour) => [colour, 10]),
  );

  ffmpeg(at('podcast.mp3'), ['-i', join(ROOT, 'packages/models/test/fixtures/speech.wav'), '-t', '12']);

  await vtg('demo --out demo');
  for (const name of ['glove.txt', 'train.jsonl', 'val.jsonl', 'test.jsonl']) symlinkSync(`demo/${name}`, at(name));
  symlinkSync('demo/features', at('DIR'));
  cpSync(at('DIR/test-0.safetensors'), at('DIR/kitchen.safetensors'));
  const data = '--train val.jsonl --val test.jsonl --features DIR --text glove.txt --epochs 1 --set model.dim=16';
  await vtg(`train --model hero --out RUN ${data}`);
  await vtg(`train --model f2g --out F2G_RUN ${data}`);
  await vtg('predict RUN --queries test.jsonl --features DIR --out preds.jsonl');
}
