import { existsSync, readdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { iou, recall, VtgError } from '@vtg/metrics';
import { lockFolder } from '../../node/lock.js';
import { writing } from '../../node/write-file.js';
import { timeline } from '../../report/timeline.js';
import type { BackendFlags } from '../backend.js';
import { predict } from '../predict.js';
import { trainCommand } from '../train.js';
import { generateData } from './generate.js';
import { sampleAdvice } from './sample.js';
import { searchTranscript } from './transcript.js';

const SMALL_MODEL = ['model.dim=32', 'model.heads=4', 'model.convolutions=1', 'model.dropout=0.1', 'trainer.rate=4e-3'];
const SHOWN_VIDEOS = 5;

type Answers = Awaited<ReturnType<typeof predict>>;

async function trainAndAnswer(folder: string, flags: BackendFlags, videoBlind: boolean): Promise<Answers> {
  const file = (name: string): string => join(folder, name);
  const shared = { backend: flags.backend, threads: flags.threads, features: [file('features')] };
  const out = file(videoBlind ? 'run-blind' : 'run');
  const data = { train: file('train.jsonl'), val: file('val.jsonl'), text: file('glove.txt') };
  await trainCommand({ ...shared, ...data, model: 'vslnet', out, epochs: 5, set: SMALL_MODEL, videoBlind });
  return predict(out, { ...shared, queries: file('test.jsonl'), top: 1, overlap: 0.5 });
}

function show(answers: Answers, blind: Answers): void {
  console.log('\nQueries about generated videos that the model has never seen:');
  const firstOfEachVideo = answers.filter(({ example }, at) => example.video !== answers[at - 1]?.example.video);
  for (const { example, found } of firstOfEachVideo.slice(0, SHOWN_VIDEOS)) {
    const [[truth], [best]] = [example.spans, found.moments];
    console.log(`\n  "${example.query}" (${example.video}, ${example.duration} s)`);
    console.log(`  planted ${timeline(truth, example.duration)}`);
    console.log(`  found   ${timeline(best, example.duration)}, IoU ${iou(truth, best).toFixed(2)}`);
  }
  const score = (all: Answers): string =>
    (
      100 *
      recall(
        all.map(({ example, found }) => ({ truth: example.spans, moments: found.moments })),
        { threshold: 0.7 },
      )
    ).toFixed(1);
  console.log(
    `\nR1@0.7 on ${answers.length} unseen queries: ${score(answers)}. Its video-blind twin: ${score(blind)}.`,
  );
  console.log('The data are generated and easy, so this shows that the parts work, not how real video will score.');
}

/** `out`, if nothing is in it. Without it, a temporary folder. */
function emptyFolder(out?: string): Promise<string> {
  return writing(out ?? tmpdir(), () => {
    if (out === undefined) return mkdtemp(join(tmpdir(), 'vtg-demo-'));
    if (!existsSync(out) || readdirSync(out).length === 0) return out;
    throw new VtgError('INVALID_ARGUMENT', `${out} is not empty. Choose a new folder.`);
  });
}

/** `vtg demo`. */
export async function demoCommand(flags: BackendFlags & { out?: string }): Promise<void> {
  const folder = await emptyFolder(flags.out);
  try {
    using _lock = await lockFolder(folder);
    console.log('Generating features with planted events. No real video is used.');
    await generateData(folder, { train: 400, val: 30, test: 50 });
    show(await trainAndAnswer(folder, flags, false), await trainAndAnswer(folder, flags, true));
    await searchTranscript(folder, flags);
    console.log(`\n${sampleAdvice()}`);
  } finally {
    if (flags.out === undefined) await rm(folder, { recursive: true, force: true });
  }
}
