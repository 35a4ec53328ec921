import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFinder } from '@vtg/pipeline';
import { openTextModel } from '@vtg/pipeline/node';
import { afterAll, describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { DEFAULT_CLIP } from '../src/encoders/defaults.js';
import { unreadQuery } from '../src/finder/language.js';
import { parseLines } from './run-vtg.js';

const SAMPLE = join(import.meta.dirname, '../sample/sample.mp4');

const talk = (...lines) => ({ cues: lines.map((text, at) => ({ start: 6 * at, end: 6 * at + 6, text })) });
const ENGLISH = talk(
  'The back tyre of this bicycle is flat.',
  'Find the puncture, and glue a patch over it.',
  'For a loaf of bread, mix flour, water, salt and yeast.',
  'Bake the bread in a hot oven until the crust is brown.',
  'These tomato seedlings have outgrown their pots.',
  'Plant each tomato deep in the soil, in a sunny bed.',
);
const GERMAN = talk(
  'Im August 1961 begann der Bau der Berliner Mauer.',
  'Über Nacht wurden Straßen gesperrt und Familien getrennt.',
  'Viele Menschen versuchten, durch Tunnel in den Westen zu fliehen.',
  'Manche gruben monatelang unter der Grenze hindurch.',
  'Am 9. November 1989 wurde die Grenze endlich geöffnet.',
  'Ein Jahr später war Deutschland wiedervereinigt.',
);

const cache = folderWith();
const finder = await createFinder({ cache });
afterAll(() => finder.dispose());

/** Whether the best moment holds this second. */
async function expectAt(video, query, second) {
  const [best] = await video.find(query);
  expect(best, query).toSatisfy((moment) => moment?.start <= second && second <= moment.end);
}

describe('the default models', { timeout: 900_000 }, () => {
  test('find each scene of the sample video, and nothing for what it does not show', async () => {
    const video = await finder.index(SAMPLE);
    expect(await video.find('a rabbit comes out of its hole')).toMatchObject([{ start: 16, end: 22 }]);
    await expectAt(video, 'bottles of water', 5);
    await expectAt(video, 'a red car seen from above', 13);
    expect(await video.search('a man is frying fish')).toMatchObject({ moments: [], calibrated: true });
  });

  test('search German subtitles in German and English, and English ones in German', async () => {
    const german = await finder.index(GERMAN);
    expect(await german.search('Der Hund spielt im Garten')).toMatchObject({ moments: [], calibrated: true });
    await expectAt(german, 'Flucht durch einen Tunnel', 15);
    await expectAt(await finder.open(german.toBytes()), 'escaping through a tunnel', 15);
    await expectAt(await finder.index(ENGLISH), 'Wie backt man ein Brot?', 18);
  });

  test('refuse a German query for frames, and with subtitles search those and say so', async () => {
    await expect((await finder.index(SAMPLE)).find('Der Hund spielt im Garten')).rejects.toThrow(/German.*--clip/);
    const { moments, notes } = await (await finder.index(SAMPLE, ENGLISH)).search('Wie backt man ein Brot?');
    expect([moments[0].start <= 18 && 18 <= moments[0].end, notes]).toEqual([
      true,
      [expect.stringMatching(/^The frames were not/)],
    ]);
  });

  test('read the subtitles of the language that is asked for', async () => {
    const srt = ({ cues }) => `1\n00:00:01,000 --> 00:00:05,000\n${cues[0].text}\n`;
    const folder = folderWith({ 'talk.en.srt': srt(ENGLISH), 'talk.de.srt': srt(GERMAN) });
    copyFileSync(SAMPLE, join(folder, 'talk.mp4'));
    const said = async (options) => (await finder.index(join(folder, 'talk.mp4'), options)).cues[0].text;
    expect([await said(), await said({ language: 'German' })]).toEqual([ENGLISH.cues[0].text, GERMAN.cues[0].text]);
    await expect(said({ language: 'fr' })).rejects.toMatchObject({ code: 'UNSUPPORTED' });
  });

  test('take fewer than one in a thousand English queries for another language', async () => {
    const encoder = await openTextModel(DEFAULT_CLIP, { cache });
    const read = (path) => parseLines(readFileSync(join(process.env.VTG_DATA, path), 'utf8')).map(({ query }) => query);
    const queries = ['reels/val.jsonl', 'reels/val-unseen.jsonl', 'qvhighlights/highlight_val_release.jsonl'].flatMap(
      read,
    );
    const languages = await Promise.all(queries.map((query) => unreadQuery(query, encoder)));
    expect(queries.filter((_, at) => languages[at])).toSatisfy(({ length }) => length < queries.length / 1000);
  });
});
