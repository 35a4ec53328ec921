import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { decodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { type ModelFiles, openTranscriber, type PretrainedTranscriber } from '@vtg/models';
import { readJson } from '@vtg/models/internal';
import { openModelFiles } from '@vtg/models/node';
import { beforeAll, expect, test } from 'vitest';
import reference from './fixtures/real-whisper.safetensors';
import { transcript } from './tiny-whisper.js';
import { expectWhisperParity } from './whisper-parity.js';

const SPEECH = join(import.meta.dirname, 'fixtures/speech.wav');
const CHORDS = "aevalsrc='0.1*exp(-3*mod(t,0.5))*(sin(2*PI*t*220*pow(1.26,mod(floor(2*t),4)))+sin(2*PI*t*330))':d=12";

function decode(...input) {
  const output = ['-ac', '1', '-ar', '16000', '-f', 'f32le', '-'];
  return new Float32Array(
    new Uint8Array(execFileSync('ffmpeg', ['-v', 'error', ...input, ...output], { maxBuffer: 1e8 })).buffer,
  );
}

const textOf = ({ segments }) => segments.map(({ text }) => text).join(' ');

let files: ModelFiles;
let transcriber: PretrainedTranscriber;
beforeAll(async () => {
  await useFastBackend();
  files = await openModelFiles('openai/whisper-base');
  await files.download(['model.safetensors']);
  transcriber = await openTranscriber(files);
}, 900_000);

test("whisper-base is within 1e-3 of Transformers, and writes Transformers' greedy text", async () => {
  const samples = decode('-i', SPEECH);
  await expectWhisperParity(files, samples, reference, 1e-3, 101);
  const tokens = [...decodeSafetensors(reference).arrays.tokens.values];
  const text = new Tokenizer(await readJson(files, 'tokenizer.json'), {}).decode(tokens, { skip_special_tokens: true });
  using exact = await openTranscriber(files, { dtype: 'f32' });
  const found = await transcript(exact, [samples]);
  expect([textOf(found), found.language]).toEqual([text.trim(), 'en']);
  expect([found.segments[0].start, found.segments.at(-1).end]).toEqual([expect.closeTo(0, 0), expect.closeTo(27.2, 0)]);
});

test.each([
  ['noise', 'anoisesrc=d=12:c=pink:s=1', undefined],
  ['a tone', 'sine=f=440:d=12', undefined],
  ['a tune', CHORDS, undefined],
  ['a tune in a French recording', CHORDS, 'fr'],
])('%s gives no words', async (_, source, language) => {
  expect(textOf(await transcript(transcriber, [decode('-f', 'lavfi', '-i', source)], { language }))).toBe('');
});

test.each([
  ['quiet, at 8 kHz', ['-af', 'atrim=9.9:12,aresample=8000,volume=-45dB'], /comparatively modern/i],
  [
    'over a tune',
    ['-f', 'lavfi', '-i', CHORDS, '-filter_complex', '[0]atrim=9.9:12[a];[a][1]amix'],
    /comparatively modern/i,
  ],
  ['of under a second', ['-t', '0.8'], /^printing\W*$/i],
])('speech %s is kept', async (_, filters, words) => {
  expect(textOf(await transcript(transcriber, [decode('-i', SPEECH, ...filters)]))).toMatch(words);
});
