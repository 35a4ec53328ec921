import { join } from 'node:path';
import { isSetupFault } from '../../finder/encoders.js';
import { writeWholeFile } from '../../node/write-file.js';
import type { BackendFlags } from '../backend.js';
import { findCommand } from '../find.js';

const LINE_SECONDS = 5;

/** An invented talk. */
const LINES = [
  'Good morning, and welcome to our weekend workshop.',
  'We have three small jobs to get through today.',
  'The back tyre of this bicycle is flat.',
  'Lever the tyre off the rim, and pull out the inner tube.',
  'Find the puncture, and glue a patch over it.',
  'Pump the tyre up, and the bike is ready to ride.',
  'Now wash your hands and come through to the kitchen.',
  'For a loaf of bread, mix flour, water, salt and yeast.',
  'Knead the dough for ten minutes, and let it rise.',
  'Shape the dough into a loaf.',
  'Bake the bread in a hot oven until the crust is brown.',
  'While we wait, let us step outside.',
  'These tomato seedlings have outgrown their pots.',
  'Plant each tomato deep in the soil, in a sunny bed.',
  'Water the young plants well every evening.',
  'That is all for this week. Thank you for coming.',
];

const QUERIES = ['how to make bread', 'repairing a flat bike tyre', 'a rocket is launched'];

const stamp = (line: number): string =>
  new Date(line * LINE_SECONDS * 1000).toISOString().slice(11, 23).replace('.', ',');

/** Writes `talk.srt` and runs `vtg find` on it, or says why the encoder cannot be had. */
export async function searchTranscript(folder: string, { threads }: BackendFlags): Promise<void> {
  const file = join(folder, 'talk.srt');
  await writeWholeFile(
    file,
    LINES.map((line, at) => `${at + 1}\n${stamp(at)} --> ${stamp(at + 1)}\n${line}\n`).join('\n'),
  );
  console.log('\nNow a real search, with a pretrained sentence encoder and no training, in an example transcript.');
  try {
    for (const query of QUERIES) {
      console.log(`\n$ vtg find talk.srt "${query}"`);
      await findCommand(file, query, { top: 1, threads });
    }
  } catch (error) {
    if (!isSetupFault(error)) throw error;
    console.log(`The search is left out, as the encoder is not at hand: ${(error as Error).message}`);
  }
}
