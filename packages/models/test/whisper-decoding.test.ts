import { Rng } from '@vtg/core';
import { describe, expect, test, vi } from 'vitest';
import { alignTokens } from '../src/whisper/alignment.js';
import { isRepetitive, recognise } from '../src/whisper/guards.js';
import { Loudness, STEP } from '../src/whisper/loudness.js';
import { chooseToken } from '../src/whisper/sampling.js';
import { segmentsOf } from '../src/whisper/segments.js';
import { transcribeInWindows } from '../src/whisper/windows.js';

const SENTENCE = 'the red book is on the table by the door';
const LOOP = 'thank you '.repeat(12);

describe('the guards', () => {
  const SPEECH = { noSpeechProbability: 0.05, wordlessProbability: 0.01, languages: { fr: 0.95, en: 0.02 } };
  const MUSIC = { noSpeechProbability: 0.05, wordlessProbability: 0.8, languages: { en: 0.4, fr: 0.02 } };

  /** What comes of a window with these signs, whose drafts are these `[text, mean log probability]` in turn. */
  async function outcome(signs, drafts, reading = {}) {
    const temperatures = [];
    const window = {
      detect: async () => ({ ...signs, languages: new Map(Object.entries(signs.languages)) }),
      async decode(language, temperature) {
        const [text, meanLogProbability, isFinished = true] = drafts[temperatures.length] ?? drafts.at(-1);
        temperatures.push(temperature);
        return { language, text, tokens: text.split(' '), meanLogProbability, isFinished };
      },
      align: async ({ text }) => [{ text }],
    };
    const speech = await recognise(window, { canShorten: false, ...reading });
    return { ...Object(speech), result: speech.pieces?.[0].text ?? speech, temperatures };
  }

  test('a sure text is taken at once, and settles the language unless it is a word or two', async () => {
    const found = { result: SENTENCE, temperatures: [0], language: 'fr', sureLanguage: 'fr' };
    expect(await outcome(SPEECH, [[SENTENCE, -0.3]])).toMatchObject(found);
    expect(await outcome(SPEECH, [['Oui.', -0.3]])).toMatchObject({ result: 'Oui.', sureLanguage: undefined });
  });

  test('a high no-speech probability drops only an unsure text', async () => {
    const signs = { ...SPEECH, noSpeechProbability: 0.7 };
    expect(await outcome(signs, [[SENTENCE, -1.1]])).toMatchObject({ result: 'no speech', temperatures: [0] });
    expect(await outcome(signs, [[SENTENCE, -0.9]])).toMatchObject({ result: SENTENCE });
  });

  test.each([
    [0.96, { lastLanguage: 'en' }, 'fr', 'fr'],
    [0.9, { lastLanguage: 'en' }, 'en', undefined],
    [0.96, { language: 'de' }, 'de', 'fr'],
  ])('French at %f after %j is written in %s', async (fr, reading, language, sureLanguage) => {
    const signs = { ...SPEECH, languages: { fr, en: 0.02 } };
    expect(await outcome(signs, [[SENTENCE, -0.3]], reading)).toMatchObject({ language, sureLanguage });
  });

  test('an unsure text is tried at higher temperatures, and the likeliest is kept if it is in a language', async () => {
    const drafts = [-1.5, -1.2, -2].map((logProbability, at) => [`try ${at}`, logProbability]);
    expect(await outcome(SPEECH, drafts)).toMatchObject({ result: 'try 1', temperatures: [0, 0.2, 0.4, 0.6, 0.8, 1] });
    expect(await outcome(SPEECH, [drafts[0], ['sure', -0.9]])).toMatchObject({
      result: 'sure',
      temperatures: [0, 0.2],
    });
    expect(await outcome({ ...SPEECH, languages: { fr: 0.3 } }, drafts)).toMatchObject({ result: 'no speech' });
  });

  test('a loop asks for a shorter window, then for a higher temperature, and is never kept', async () => {
    const drafts = [
      [LOOP, -0.1],
      [SENTENCE, -0.6],
    ];
    expect(await outcome(SPEECH, drafts, { canShorten: true })).toMatchObject({ result: 'shorten' });
    expect(await outcome(SPEECH, drafts)).toMatchObject({ result: SENTENCE, temperatures: [0, 0.2] });
    expect(await outcome(SPEECH, [drafts[0]])).toMatchObject({ result: 'no speech' });
  });

  test('a text that reaches the limit of tokens asks for a shorter window', async () => {
    expect(await outcome(SPEECH, [[SENTENCE, -0.2, false]], { canShorten: true })).toMatchObject({ result: 'shorten' });
  });

  test.each([
    ['you', -0.2, 'no speech'],
    [SENTENCE, -0.8, 'no speech'],
    [LOOP, -0.1, 'no speech'],
    [SENTENCE, -0.4, SENTENCE],
  ])('where the model would rather describe the sound, "%s" at %d gives %s', async (text, logProbability, result) => {
    expect(await outcome(MUSIC, [[text, logProbability]])).toMatchObject({ result, temperatures: [0] });
  });

  test('music is not decoded in a language that is not heard in it, but speech over music is', async () => {
    const [drafts, reading] = [[[SENTENCE, -0.1]], { language: 'fr' }];
    expect(await outcome(MUSIC, drafts, reading)).toMatchObject({ result: 'no speech', temperatures: [] });
    const overMusic = { ...MUSIC, languages: SPEECH.languages };
    expect(await outcome(overMusic, [['Oui.', -0.9]], reading)).toMatchObject({ result: 'Oui.' });
  });

  test('a model for English alone keeps a word, and drops what it writes for music or as mere punctuation', async () => {
    const resultOf = async (signs, text) => (await outcome({ ...signs, languages: {} }, [[text, -0.4]])).result;
    const results = [await resultOf(SPEECH, 'Yes.'), await resultOf(MUSIC, 'you'), await resultOf(SPEECH, '...')];
    expect(results).toEqual(['Yes.', 'no speech', 'no speech']);
  });

  test('the compression ratio tells a loop from prose in any script', async () => {
    const hindi = 'आज हम छपाई के इतिहास के बारे में बात करेंगे और देखेंगे कि पुरानी किताबों के पन्ने इतने सुंदर क्यों लगते हैं';
    const texts = ['', SENTENCE, hindi, LOOP, 'ありがとう'.repeat(20)];
    expect(await Promise.all(texts.map(isRepetitive))).toEqual([false, false, false, true, true]);
  });
});

test('sampling follows the tempered probabilities and the seed, and reports the untempered one', () => {
  const logits = Float32Array.of(-Infinity, Math.log(0.25), Math.log(0.75));
  const draws = (temperature, rng = new Rng(0)) =>
    Array.from({ length: 2000 }, () => chooseToken(logits, temperature, rng).token);
  const shareOfLast = (temperature) => draws(temperature).reduce((sum, token) => sum + token - 1, 0) / 2000;
  expect([0, 0.5, 1].map(shareOfLast)).toEqual([1, expect.closeTo(0.9, 1), expect.closeTo(0.75, 1)]);
  expect(draws(1)).toEqual(draws(1));
  expect(chooseToken(logits, 0.01, new Rng(0)).logProbability).toBeCloseTo(Math.log(0.75));
});

test('alignment follows the attention in order, and gives a token no more of a pause than its reach', () => {
  const scores = new Float32Array(3 * 100);
  scores.fill(1, 0, 5).fill(1, 105, 110).fill(1, 290, 300);
  scores[100 + 2] = 0.5; // A look back, which order rules out.
  expect(alignTokens(scores, 3)).toEqual([
    { start: 0, end: 5 },
    { start: 5, end: expect.toSatisfy((end) => end >= 10 && end <= 30) },
    { start: expect.toSatisfy((start) => start >= 65 && start <= 90), end: 100 },
  ]);
});

/** Sound of so many steps, which is loud in these runs of them. */
const loudIn = (steps, runs) =>
  new Float32Array(steps * STEP).map((_, at) =>
    runs.some(([start, end]) => at >= start * STEP && at < end * STEP) ? 0.3 * Math.sin(at) : 0,
  );
const piecesOf = (rows) => rows.map(([text, start, end]) => ({ text, start, end }));

describe('segments', () => {
  /** The texts that come of pieces, if each takes `each` steps. */
  function textsOf(text, each = 10) {
    const pieces = piecesOf(text.split('|').map((piece, at) => [piece, each * at, each * (at + 1)]));
    const steps = pieces.at(-1).end;
    return segmentsOf(pieces, new Loudness(loudIn(steps, [[0, steps]]))).map((segment) => segment.text);
  }

  test.each([
    [' Ask| Dr|.| Lee|.| It| is| 3|.|5|!', ['Ask Dr. Lee.', 'It is 3.5!']],
    [' Oui|.| ¿|Qué|?| Quoi| ?| Non', ['Oui.', '¿Qué?', 'Quoi ?', 'Non']],
    ['你好|。|再见|。', ['你好。', '再见。']],
    [' Apples|,| etc|.| and| so\n| on', ['Apples, etc. and so on']],
  ])('"%s" ends where its sentences do', (text, texts) => expect(textsOf(text)).toEqual(texts));

  test('a long sentence is split at a clause', () => {
    expect(textsOf(' a| b| c,| d| e| f| g| h| i| j', 70)).toEqual(['a b c,', 'd e f g h i j']);
  });

  test('edges move to the sound, a stray first word joins its sentence, and a word with no time is kept', () => {
    const pieces = piecesOf([
      [' The', 5, 20],
      [' door', 210, 245],
      ['.', 245, 290],
      [' Yes.', 290, 345],
      [' No.', 345, 345],
    ]);
    const sound = loudIn(400, [
      [200, 250],
      [300, 340],
    ]);
    const wanted = piecesOf([
      ['The door.', 200, 250],
      ['Yes. No.', 300, 340],
    ]);
    expect(segmentsOf(pieces, new Loudness(sound))).toEqual(wanted);
  });
});

describe('windows', () => {
  const speechOf = (...rows) => ({ pieces: piecesOf(rows), language: 'de', sureLanguage: 'de' });
  async function read(sound, ...answers) {
    const recogniser = vi.fn(async () => answers.shift() ?? 'no speech');
    const parts = [];
    for await (const part of transcribeInWindows([sound], 1500, recogniser, {})) parts.push(part);
    const calls = recogniser.mock.calls.map(([{ length }, reading]) => ({ seconds: length / STEP / 50, ...reading }));
    return { calls, parts, texts: parts.flatMap(({ segments }) => segments.map(({ text }) => text)) };
  }
  const within = (low, high) => expect.toSatisfy((seconds) => seconds > low && seconds < high);
  const sound = loudIn(2000, [
    [0, 600],
    [620, 1100],
    [1130, 1400],
    [1405, 2000],
  ]);

  test('end in the longest pause, and the next is told the language', async () => {
    const { calls, parts } = await read(sound, speechOf([' Ja.', 0, 1100]));
    expect(calls.slice(0, 2)).toMatchObject([
      { seconds: within(22, 22.6), lastLanguage: undefined },
      { lastLanguage: 'de' },
    ]);
    expect(parts[0].until).toBe(calls[0].seconds);
  });

  test('are shortened at a pause after a loop, until they are too short for that', async () => {
    const { calls, parts } = await read(sound, 'shorten', 'shorten');
    expect(calls.slice(1, 3)).toMatchObject([
      { seconds: within(12, 12.4), canShorten: true },
      { seconds: within(4, 8), canShorten: false },
    ]);
    expect(parts[0].until).toBe(calls[2].seconds);
  });

  test('go on after the last word if the model stops early', async () => {
    const { parts, texts } = await read(sound, speechOf([' Eins.', 0, 595]), speechOf([' Zwei.', 10, 480]));
    expect([parts[0].until, texts]).toEqual([within(12, 12.4), ['Eins.', 'Zwei.']]);
  });

  test('leave an unfinished sentence to the next', async () => {
    const first = speechOf([' Eins.', 0, 595], [' Und', 625, 1100]);
    const { parts, texts } = await read(sound, first, speechOf([' Und zwei.', 10, 790]));
    expect([parts[0].until, texts]).toEqual([within(12, 12.4), ['Eins.', 'Und zwei.']]);
  });

  test.each([
    [' Eins.', ['Eins.', 'Zwei.']],
    [' zwei', ['Zwei.']],
    [' Ei.', ['Ei.', 'Zwei.']],
  ])(
    'have the sound that the model passed over read again, and keep "%s" unless they have it',
    async (text, wanted) => {
      const { calls, texts } = await read(sound, speechOf([' Zwei.', 620, 1100]), speechOf([text, 0, 600]));
      expect([calls[1], texts]).toEqual([{ seconds: 12.4, language: 'de', canShorten: false }, wanted]);
    },
  );

  test('drop words that lie in silence', async () => {
    const speech = speechOf([' Ja.', 0, 100], [' Danke.', 700, 730]);
    expect((await read(loudIn(900, [[0, 100]]), speech)).texts).toEqual(['Ja.']);
  });
});
