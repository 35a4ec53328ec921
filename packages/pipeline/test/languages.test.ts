import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';

const VOCABULARY = new Set('a the man opens door how to make bread panda eats in die pain'.split(' '));
const vector = Float32Array.of(1, 0);
const english = {
  id: 'english',
  dim: 2,
  englishOnly: true,
  hasToken: async (word) => VOCABULARY.has(word.toLowerCase()),
  encode: async (texts) => texts.map(() => ({ values: vector, steps: 1, dim: 2, sentence: vector })),
};
const transcript = (...lines) => ({ cues: lines.map((text, at) => ({ start: 4 * at, end: 4 * at + 4, text })) });
const ENGLISH = transcript('The man opens the door.', 'How to make bread.');
const GERMAN = transcript(
  'Die Mauer teilte die Stadt fast dreißig Jahre lang.',
  'Im November wurde die Grenze geöffnet.',
);

const index = async (source, options) => (await createFinder({ text: english })).index(source, options);

test.each([
  ['Der Hund spielt im Garten', 'German'],
  ['comment faire du pain', 'French'],
  ['cómo hacer pan', 'Spanish'],
  ['如何做面包', 'Chinese'],
  ['빵', ''],
])('an English encoder refuses the query %j, and names the flag that would search it', async (query, language) => {
  const video = await index(ENGLISH);
  await expect(video.find(query)).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringMatching(new RegExp(`${language}.*--text sentence-transformers/paraphrase-multilingual`)),
  });
  expect(await video.find(query, { queryLanguage: 'English' })).not.toEqual([]);
});

test.each([
  'panda eats bamboo',
  'the man opens a door',
  'Angela Merkel',
  'photosynthesis',
  'the α value',
  '42',
  'Hund',
])('%j counts as English, unless the user says otherwise', async (query) => {
  const video = await index(ENGLISH);
  expect(await video.find(query)).not.toEqual([]);
  await expect(video.find(query, { queryLanguage: 'de' })).rejects.toThrow('German');
});

test('it refuses subtitles that are in another language, wholly or in good part, or are said to be', async () => {
  const mixed = transcript(...[...ENGLISH.cues, ...ENGLISH.cues, ...GERMAN.cues].map(({ text }) => text));
  for (const source of [GERMAN, mixed])
    await expect(index(source)).rejects.toThrow(/be in German.*--text .*multilingual/);
  await expect(index(ENGLISH, { language: 'fr' })).rejects.toThrow('French');
  expect((await index(GERMAN, { language: 'en' })).cues).toEqual(GERMAN.cues);
});

test('an encoder that does not say that it is English is given any language', async () => {
  const finder = await createFinder({ text: { ...english, englishOnly: undefined } });
  expect(await (await finder.index(GERMAN)).find('如何做面包')).not.toEqual([]);
});
