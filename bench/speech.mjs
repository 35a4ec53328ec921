// Whisper's accuracy, guards and cost. See docs/speech.md.
//   pnpm bench:speech [--model NAME]... [--dtype f32|bf16|int8] [--threads N] [part ...]
// The transcripts of `talk`, `wordless` and `conditions` are kept in runs/speech, so those resume. Times are taken anew.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { useFastBackend } from '@vtg/kernels';
import { openTranscriber } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { parseSubtitles } from '@vtg/pipeline';
import Table from 'cli-table3';
import { RUNS } from './accuracy/runs.mjs';
import { dataFile } from './find/data.mjs';
import { fasterWhisper } from './peers/installs.mjs';
import { CONDITIONS } from './speech/conditions.mjs';
import { music } from './speech/prompts.mjs';
import { edgesWithin, wordErrors } from './speech/scores.mjs';
import { concatenate, cut, decode, noise, RATE, silence, tones } from './speech/sounds.mjs';
import { transcribe } from './speech/transcribe.mjs';

const { values: flags, positionals } = parseArgs({
  options: {
    model: { type: 'string', multiple: true, default: ['openai/whisper-base'] },
    dtype: { type: 'string' },
    threads: { type: 'string', default: '2' },
  },
  allowPositionals: true,
});
const { dtype } = flags;
const threads = Number(flags.threads);
const FOLDER = join(RUNS, 'speech');
const TEN_MINUTES = 600;

const percent = (share) => `${(100 * share).toFixed(1)}%`;

function theTalk() {
  if (!process.env.VTG_DATA) throw new Error('Set VTG_DATA to the folder that has speech/lecture.opus.');
  const truth = parseSubtitles(readFileSync(dataFile('speech/reference.srt'), 'utf8'));
  return { samples: decode('-i', dataFile('speech/lecture.opus')), truth };
}

/** The transcript of a recording, which is made only if it has not been kept. */
async function kept(model, name, record) {
  const transcriber = await openTranscriber(await openModelFiles(model), { dtype });
  const file = join(FOLDER, `${transcriber.id}-${name.replace(/\W+/g, '-')}.json`);
  if (!existsSync(file)) {
    console.error(`Transcribing ${name} with ${model}...`);
    const { samples, truth } = record();
    await transcribe(transcriber, [tones(1, 0)]); // Loading is not timed.
    const result = await transcribe(transcriber, [samples]);
    await transcriber.unload();
    writeFileSync(file, JSON.stringify({ ...result, truth, duration: samples.length / RATE }));
  }
  return JSON.parse(readFileSync(file, 'utf8'));
}

function accuracy(recording, { segments, truth, language, duration, processorSeconds }) {
  const { words, errors, deleted, inserted } = wordErrors(segments, truth);
  return {
    recording,
    language,
    words,
    'word errors': percent(errors / words),
    deleted,
    inserted,
    'edges within 0.3 s': percent(edgesWithin(segments, truth, 0.3)),
    'processor s a minute': ((60 * processorSeconds) / duration).toFixed(1),
  };
}

/** Runs a side on samples, in a process of its own. */
function timed(command, script, samples, job, env) {
  const file = join(FOLDER, `samples-${process.pid}.f32`);
  writeFileSync(file, samples);
  try {
    const args = [join(import.meta.dirname, script), JSON.stringify({ ...job, dtype, threads, file })];
    const options = { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity };
    return JSON.parse(execFileSync(command, args, options));
  } finally {
    rmSync(file);
  }
}

const ours = (model, samples, times = 1) => timed(process.execPath, 'speech/timed.mjs', samples, { model, times });

const cost = ({ seconds, processorSeconds, peakMb }) => ({
  seconds: seconds.toFixed(1),
  'processor s': processorSeconds.toFixed(1),
  'peak MB': peakMb.toFixed(0),
});

/** The guards were set on other seeds, and on the other three pieces of music. */
const WORDLESS = {
  silence: () => silence(TEN_MINUTES),
  noise: () => noise(TEN_MINUTES, 1),
  tones: () => tones(TEN_MINUTES, 1),
  music: () => cut(concatenate(music().filter((_, at) => at === 2 || at === 4)), 0, TEN_MINUTES),
};

/** Each part gives the rows of its table. */
const PARTS = {
  async *talk(model) {
    yield accuracy('The talk', await kept(model, 'talk', theTalk));
  },
  async *wordless(model) {
    for (const [name, make] of Object.entries(WORDLESS)) {
      const { segments, processorSeconds } = await kept(model, name, () => ({ samples: make() }));
      if (segments.length > 0) process.exitCode = 1;
      yield { 'ten minutes of': name, cues: segments.length, 'processor s': processorSeconds.toFixed(1) };
    }
  },
  async *conditions(model) {
    for (const [name, record] of Object.entries(CONDITIONS)) yield accuracy(name, await kept(model, name, record));
  },
  *length(model) {
    // It ends in a pause, so its repeats join well.
    const { samples, truth } = theTalk();
    const piece = cut(samples, 0, truth.find(({ start }) => start > 120).start);
    const results = [1, 10].map((times) => ({ times, ...ours(model, piece, times) }));
    for (const result of results) {
      const ratio = (result.seconds / results[0].seconds).toFixed(2);
      yield { 'seconds of sound': ((result.times * piece.length) / RATE).toFixed(0), ...cost(result), ratio };
    }
  },
  *peer(model) {
    const { samples, truth } = theTalk();
    const { python, env, path } = fasterWhisper(model);
    for (const result of [ours(model, samples), timed(python, 'peers/run_faster_whisper.py', samples, { path }, env)]) {
      const { errors, words } = wordErrors(result.segments, truth);
      yield { side: result.description, ...cost(result), 'word errors': percent(errors / words) };
    }
  },
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part ${unknown}. The parts: ${Object.keys(PARTS).join(', ')}.`);
mkdirSync(FOLDER, { recursive: true });
await useFastBackend({ threads });
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const rows = [];
  for (const model of flags.model)
    for await (const row of PARTS[name](model)) rows.push({ model: basename(model), ...row });
  const table = new Table({ head: Object.keys(rows[0]), style: { head: [], border: [], compact: true } });
  table.push(...rows.map(Object.values));
  console.log(table.toString());
}
