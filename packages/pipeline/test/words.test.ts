import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { languageTag, parseLanguage } from '../src/subtitles/language.js';
import { readSubtitleFile, readWords } from '../src/video/node/words.js';

const saying = (text) => `00:01.000 --> 00:02.000\n${text}\n`;
const named = (names) => Object.fromEntries(names.map((name) => [name, saying(name)]));
const track = (name, language, forced = false) => ({
  name,
  language,
  forced,
  read: async () => [{ start: 1, end: 2, text: name }],
});

async function wordsOf(folder, { tracks = [], language } = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const words = await readWords(join(folder, 'talk.mp4'), { subtitles: tracks }, { language, onWarning });
  return { ...words, path: words.path && basename(words.path), texts: words.cues.map(({ text }) => text), warnings };
}

test.each([
  ['de', ['de', 'DE', 'deu', 'ger', 'German', ' german ']],
  ['pt-BR', ['pt-BR', 'pt_br', 'por-BR', 'Brazilian Portuguese']],
  ['zh', ['chi', 'zho', 'Chinese', 'Mandarin']],
  ['zh-Hans', ['zh-hans']],
  ['he', ['iw', 'heb']],
  ['en', ['en-orig', 'eng']],
  [undefined, ['', 'und', 'mul', 'xx', 'part2', 'final', 'constructor']],
])('%s is written as %j', (tag, forms) => expect(forms.map(languageTag)).toEqual(forms.map(() => tag)));

test('an unknown language is refused', () => {
  expect(() => parseLanguage('Elvish')).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
});

describe('which subtitles', () => {
  test.each([
    [['talk.en.srt', 'talk.vtt', 'talk.srt'], undefined, 'talk.srt', undefined],
    [['talk.de.srt', 'talk.en.forced.srt', 'talk.en-US.vtt'], undefined, 'talk.en-US.vtt', 'en-US'],
    [['TALK.MP4.SRT'], undefined, 'TALK.MP4.SRT', undefined],
    [['talk.json', 'talk.de.ass'], undefined, 'talk.de.ass', 'de'],
    [['talk2.srt', 'talk.part2.srt', 'talk.mkv.srt', 'talk.srt/a', 'talk.json'], undefined, undefined, undefined],
    [['talk.srt', 'talk.en.srt', 'talk.German.sdh.vtt'], 'deu', 'talk.German.sdh.vtt', 'de'],
    [['talk.pt.srt', 'talk.pt-BR.srt', 'talk.pt-PT.srt'], 'pt-BR', 'talk.pt-BR.srt', 'pt-BR'],
    [['talk.en.srt', 'talk.por.srt'], 'pt-BR', 'talk.por.srt', 'pt'],
    [['talk.en.hi.srt', 'talk.hi.srt'], 'Hindi', 'talk.hi.srt', 'hi'],
    [['talk.en.srt', 'talk.srt'], 'de', 'talk.srt', undefined],
    [[], 'de', undefined, undefined],
  ])('among %j, for the language %s, talk.mp4 has %s', async (names, asked, path, language) => {
    const words = await wordsOf(folderWith(named(names)), { language: asked });
    expect(words).toMatchObject({ path, texts: path ? [path] : [], warnings: [] });
    expect(words.language).toBe(language);
  });

  test('a file beats a track, unless it is forced or the track has the language that is asked for', async () => {
    const tracks = [track('signs', 'en', true), track('German', 'de'), track('English', 'en')];
    const chosen = async (names, language) => (await wordsOf(folderWith(named(names)), { tracks, language })).texts;
    expect(await chosen(['talk.fr.srt'])).toEqual(['talk.fr.srt']);
    expect(await chosen(['talk.forced.srt'])).toEqual(['English']);
    expect(await chosen(['talk.srt'], 'de')).toEqual(['German']);
    expect(await chosen(['talk.de.srt'], 'de')).toEqual(['talk.de.srt']);
  });

  test('forced subtitles say that they are', async () => {
    const isForced = async (name) => (await wordsOf(folderWith(named([name])))).forced;
    expect([await isForced('talk.forced.srt'), await isForced('talk.srt')]).toEqual([true, undefined]);
  });

  test('a language that is not there is refused, with those that are', async () => {
    const folder = folderWith(named(['talk.en.srt', 'talk.en.vtt']));
    await expect(wordsOf(folder, { tracks: [track('a', 'pt-BR')], language: 'ger' })).rejects.toMatchObject({
      code: 'UNSUPPORTED',
      message: expect.stringContaining(
        'no subtitles in German (de), only in English (en), Brazilian Portuguese (pt-BR).',
      ),
    });
  });

  test.each([
    ['talk.de.srt', 'de'],
    ['talk.pt-BR.forced.vtt', 'pt-BR'],
    ['talk.new.srt', undefined],
    ['Let.It.Be.srt', undefined],
    ['de.srt', undefined],
  ])('on its own, %s declares %s', async (name, language) => {
    expect((await readSubtitleFile(join(folderWith(named([name])), name))).language).toBe(language);
  });
});

describe('flawed subtitles', () => {
  test('a cut-off file is filled up from the next', async () => {
    expect(await wordsOf(join(import.meta.dirname, 'fixtures/media/sidecar'))).toMatchObject({
      path: 'talk.srt',
      texts: ['One', 'Knead the dough for bread.'],
      warnings: [expect.stringMatching(/^talk\.srt: line 6: /), 'Cues taken from talk.en.vtt to fill the gaps: 1.'],
    });
  });

  test('but no line comes twice, and none in another language', async () => {
    const folder = folderWith({
      'talk.srt': `${saying('one')}\n00:03.000 -->`,
      'talk.de.srt': '00:05.000 --> 00:06.000\nzwei',
      'talk.en.srt': saying('again'),
    });
    expect((await wordsOf(folder)).texts).toEqual(['one']);
  });

  test('one that cannot be read gives way to the next, then to a track, then to none', async () => {
    const broken = { 'talk.srt': '', 'talk.vtt': 'Not found', 'talk.ttml': '<tt/>' };
    const next = await wordsOf(folderWith({ ...broken, 'talk.json': '[{"start":0,"end":1,"text":"Hi"}]' }));
    expect(next).toMatchObject({
      texts: ['Hi'],
      warnings: [
        'talk.srt is not searched: the file is empty.',
        expect.stringMatching(/^talk\.vtt is not searched: no line has times/),
      ],
    });
    expect((await wordsOf(folderWith(broken), { tracks: [track('inside')] })).texts).toEqual(['inside']);
    expect(await wordsOf(folderWith(broken))).toMatchObject({ texts: [], warnings: { length: 3 } });
  });
});
