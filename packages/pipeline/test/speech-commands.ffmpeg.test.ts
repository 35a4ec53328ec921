import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSubtitles } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { ffmpeg, makeVideo } from './make-video.js';
import { spawnVtg, vtg } from './run-vtg.js';
import { saying, WHISPER } from './speak.js';
import { CALIBRATION, TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

const [DOOR, BOOK] = ['The door opens.', 'A red book is on the table.'];
const folder = folderWith({
  'index.html': '<title>Mine</title>',
  'words.srt': '1\n00:00:00,000 --> 00:00:04,000\ndoor\n',
});
const at = (name) => join(folder, name);
const SPEECH = ['--speech', WHISPER, '--cache', at('cache'), '--threads', '1'];
const FIND = [
  ...SPEECH,
  '--clip',
  TINY_CLIP,
  '--text',
  TOY,
  '--calibration',
  JSON.stringify(CALIBRATION),
  '--top',
  '1',
];
const sound = saying(
  [
    [1.1, BOOK],
    [6.1, DOOR],
  ],
  9,
);
const talk = makeVideo(at('talk.mp4'), [['red', 9]], sound);
const cue = (start, text) => ({ start: expect.closeTo(start, 0), end: expect.closeTo(start + 0.8, 0), text });
const CUES = [cue(1.1, BOOK), cue(6.1, DOOR)];

test('transcribe prints subtitles, and nothing else', async () => {
  const { code, stdout } = await spawnVtg(['transcribe', talk, ...SPEECH]);
  expect([code, parseSubtitles(Buffer.from(stdout))]).toEqual([0, CUES]);
  expect(stdout).toMatch(/^1\n00:00:0/);
  expect(JSON.parse(await vtg('transcribe', talk, SPEECH, '--format', 'json'))).toMatchObject({ language: 'en' });
});

test.each(['out.srt', 'new/out.VTT', 'out.json'])(
  'transcribe writes %s, and replaces it only if asked',
  async (name) => {
    const transcribe = (...more) => vtg('transcribe', talk, SPEECH, '--out', at(name), ...more);
    await transcribe();
    expect(parseSubtitles(readFileSync(at(name)))).toEqual(CUES);
    writeFileSync(at(name), 'mine');
    await expect(transcribe()).rejects.toThrow('--overwrite');
    expect(readFileSync(at(name), 'utf8')).toBe('mine');
    await transcribe('--overwrite');
    expect(parseSubtitles(readFileSync(at(name)))).toEqual(CUES);
  },
);

test('a file under a second, at 8 kHz, is transcribed, and silence is said to be so', async () => {
  const short = ffmpeg(at('short.wav'), [...saying([[0, DOOR]], 0.9), '-ar', '8000']);
  expect(await vtg('transcribe', short, SPEECH)).toContain(DOOR);
  const silent = ffmpeg(at('silent.wav'), ['-f', 'lavfi', '-i', 'anullsrc=d=2']);
  expect(await vtg('transcribe', silent, SPEECH)).toMatch(/^The sound is silent\.\n\P{L}*$/u);
});

test('find gives the words of a moment, its clip and its chapter, and overwrites neither', async () => {
  const find = (...more) => vtg('find', talk, 'door', FIND, '--json', ...more);
  const [clips, chapters] = [
    ['--clips', at('clips')],
    ['--vtt', at('talk.vtt')],
  ];
  const [answer] = (await find(clips, chapters)).split('Wrote');
  expect(JSON.parse(answer).moments).toMatchObject([{ start: 6, end: 7, text: DOOR, matched: ['words'] }]);
  expect(readdirSync(at('clips'))).toEqual(['01-talk-0h00m06s-0h00m07s.mp4']);
  expect(readFileSync(at('talk.vtt'), 'utf8')).toMatch(/00:06.000 --> .*00:07.000\nThe door opens\./);
  for (const flags of [clips, chapters]) await expect(find(flags)).rejects.toThrow('--overwrite');
  // The chapters now lie beside the video, and must not be taken for its subtitles.
  expect(await vtg('find', talk, 'book', FIND, '--min-score', '0', '--top', '5')).toContain(BOOK);
});

test("a folder's clips leave out a moment that is only subtitles", async () => {
  mkdirSync(at('mixed'));
  ffmpeg(at('mixed/podcast.mp3'), sound);
  writeFileSync(at('mixed/words.srt'), readFileSync(at('words.srt')));
  const printed = await vtg('find', at('mixed'), 'door', FIND, '--top', '2', '--clips', at('cut'));
  expect([printed, readdirSync(at('cut'))]).toEqual([
    expect.stringContaining('Moment 1 has no clip'),
    [expect.stringMatching(/^02-podcast-.*\.m4a$/)],
  ]);
});

test.each([
  [['transcribe', talk, '--out', talk], 'must end in .srt, .vtt or .json'],
  [['transcribe', at('words.srt')], 'it has no sound'],
  [['transcribe', at('gone.mp3')], 'no such file'],
  [['transcribe', talk, '--language', 'xx'], 'not a known language'],
  [['find', at('words.srt'), 'door', '--clips', at('none')], 'needs a video or a sound file'],
  [['find', talk, 'door', '--clips', at('words.srt')], 'words.srt'],
  [['find', talk, 'door', '--html', at('index.html')], 'is no page of vtg find'],
  [['find', folder, 'door', '--vtt', at('all.vtt')], 'chapters of one video'],
  [['find', talk, 'door', '--vtt', talk], 'must end in .vtt'],
])('bad command %# is refused', (args, message) => expect(vtg(args, SPEECH)).rejects.toThrow(message));
