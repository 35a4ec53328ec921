import fc from 'fast-check';
import { expect, test } from 'vitest';
import { regroupCues } from '../src/subtitles/regroup.js';

const paced = (texts, seconds, from = 0) =>
  texts.map((text, at) => ({ start: from + at * seconds, end: from + (at + 1) * seconds, text }));
const textsOf = (cues) => regroupCues(cues).map(({ text }) => text);
const numbered = (count) => Array.from({ length: count }, (_, at) => `w${at}`);

test.each(
  Object.entries({
    sentences: paced(['Mix the flour with water', 'and let it rise for an hour.'], 3),
    'captions of one word': paced(numbered(20), 2),
    'captions of one word a second': paced(numbered(20), 1),
    'captions of a few words': paced(
      numbered(20).map((word) => `a red ${word}`),
      2,
    ),
    'repeated captions': paced(Array(20).fill('door'), 0.5),
    'a quick exchange': paced(['Yes.', 'No!', 'Why?', 'Go.', 'Now?', 'Yes.', 'Fine.', 'Bye.', 'Bye!'], 0.5),
    'a few brief cues among others': [
      ...paced(
        numbered(9).map((word) => `this is line ${word}`),
        2,
      ),
      ...paced(['but', 'I', 'uh'], 0.5, 18),
    ],
    'a long title': paced(['Chapter one: how to make bread'], 600),
    "one of Whisper's windows": paced([numbered(90).join(' ')], 30),
    'Chinese sentences': paced(Array(5).fill(['我们今天来做面包', '先把面粉和水混合']).flat(), 2),
    nothing: [],
  }),
)('these stay as they are: %s', (_, cues) => expect(regroupCues(cues)).toEqual(cues));

test('words are joined up to a full stop or a pause', () => {
  const words = [
    ...paced(['Dr.', 'Lee', 'can', "'t", 'say', '"stop."', 'Then', ',', 'later'], 0.5),
    ...paced(['we', 'left'], 0.5, 9),
  ];
  expect(regroupCues(words)).toEqual([
    { start: 0, end: 3, text: `Dr. Lee can't say "stop."` },
    { start: 3, end: 4.5, text: 'Then, later' },
    { start: 9, end: 10, text: 'we left' },
  ]);
});

test('so are twos and threes, words with no length, and words amid ordinary cues', () => {
  expect(textsOf(paced(['mix the', 'flour with warm', 'water.'], 0.75))).toEqual(['mix the flour with warm water.']);
  expect(textsOf(paced(numbered(5), 0.5).map((cue) => ({ ...cue, end: cue.start })))).toEqual([numbered(5).join(' ')]);
  const lines = paced(Array(30).fill('this is a whole line'), 2);
  expect(textsOf([...lines, ...paced(numbered(8), 0.5, 60)]).slice(29)).toEqual([lines[0].text, numbered(8).join(' ')]);
});

test('speech with no full stops is cut at its longest silences', () => {
  const words = [...paced(numbered(18), 0.4), ...paced(numbered(18), 0.4, 8)];
  expect(textsOf(words)).toEqual(Array(2).fill(numbered(18).join(' ')));
});

test.each([
  ['我们|用|iPhone|拍|面包|。|先|加|水|。', ['我们用 iPhone 拍面包。', '先加水。']],
  ['パン|を|作り|ます。|水|を|入れる', ['パンを作ります。', '水を入れる']],
  ['วัน|นี้|ทำ|ขนมปัง', ['วันนี้ทำขนมปัง']],
  ['오늘은|빵을|만듭니다.', ['오늘은 빵을 만듭니다.']],
])('%s has spaces where its script has them', (words, expected) => {
  expect(textsOf(paced(words.split('|'), 0.3))).toEqual(expected);
});

test.each([
  ['Knead the dough for ten minutes.', ' '],
  ['先把面粉和水混合然后揉成面团。', ''],
])('a cue of minutes is split into its sentences: %s', (sentence, space) => {
  const cues = regroupCues([{ start: 100, end: 300, text: Array(40).fill(sentence).join(space) }]);
  const near = ({ start, end, text }) => ({ start: expect.closeTo(start, 0), end: expect.closeTo(end, 0), text });
  expect(cues).toEqual(paced(Array(40).fill(sentence), 5, 100).map(near));
  expect([cues[0].start, cues[39].end]).toEqual([100, 300]);
});

test('a few sentences over many minutes are not ground into words', () => {
  const sentence = 'Knead the dough for ten minutes and let it rise.';
  expect(textsOf([{ start: 0, end: 900, text: Array(5).fill(sentence).join(' ') }])).toEqual(Array(5).fill(sentence));
});

test('no word is lost or moved out of its time, and no cue stays long', () => {
  const word = fc.constantFrom('a', 'bread', 'end.', 'so,', '面包', '。', 'ทำ');
  const text = fc.oneof(
    word,
    word,
    fc.array(word, { minLength: 1, maxLength: 300, size: 'max' }).map((all) => all.join(' ')),
  );
  const entry = fc.tuple(text, fc.constantFrom(0, 0.3, 0.3, 2, 200));
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1, maxLength: 12 }), (entries) => {
      let now = 0;
      const cues = entries.map(([text, seconds]) => {
        const start = now;
        now += seconds;
        return Object.freeze({ start, end: now, text });
      });
      const regrouped = regroupCues(Object.freeze(cues));
      const letters = (all) => all.flatMap(({ text }) => text.split(' ')).join('');
      expect(letters(regrouped)).toBe(letters(cues));
      expect(
        regrouped.filter(({ start, end, text }) => !(start <= end && end <= now && text.split(' ').length <= 150)),
      ).toEqual([]);
    }),
    { numRuns: 40 },
  );
});
