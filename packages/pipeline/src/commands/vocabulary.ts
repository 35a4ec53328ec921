import { basename, dirname } from 'node:path';
import { type Annotation, splitByUnseenWords, type UnseenWord, unseenWords, VtgError } from '@vtg/metrics';
import type { Command } from 'commander';
import { printableJson } from '../report/printable.js';
import { formatVocabulary, type QueryFault, type VocabularyReport, type WordCount } from '../report/vocabulary-text.js';
import { type AnnotationOptions, annotationOptions, readAnnotations } from './annotation-files.js';
import { readPooledAnnotations, repeated } from './scoring-options.js';

interface VocabularyFlags extends AnnotationOptions {
  train: string[];
  queries: string;
  original?: string;
  text?: string;
  json?: boolean;
}

const faultOf = ({ id, origin }: Annotation, cause: string): QueryFault => ({ id, origin, cause });

/** Every word of some texts, with its count: with no training, all are unseen. */
const wordsOf = (texts: readonly string[]): UnseenWord[] => unseenWords(texts, []);

function sizeOf(words: readonly UnseenWord[]): WordCount {
  return { tokens: words.reduce((sum, { count }) => sum + count, 0), distinct: words.length };
}

function differences(queries: readonly Annotation[], originals: readonly Annotation[]): QueryFault[] {
  const byId = (annotations: readonly Annotation[]) => new Map(annotations.map((one) => [String(one.id), one]));
  const [queryOf, originalOf] = [byId(queries), byId(originals)];
  const spansOf = ({ spans }: Annotation) => JSON.stringify(spans.map(({ start, end }) => [start, end]));
  const videoOf = ({ video }: Annotation) => JSON.stringify(video);
  const changed = queries.flatMap((query) => {
    const original = originalOf.get(String(query.id));
    if (!original) return [faultOf(query, 'is not in the original')];
    const differing = Object.entries({ video: videoOf, spans: spansOf })
      .filter(([, read]) => read(query) !== read(original))
      .map(([name, read]) => `the ${name} ${read(query)}, not ${read(original)}`);
    return differing.length > 0 ? [faultOf(query, `has ${differing.join(', and ')}`)] : [];
  });
  const missing = originals.filter(({ id }) => !queryOf.has(String(id)));
  return [...changed, ...missing.map((original) => faultOf(original, 'is missing from the queries'))];
}

async function lackingIn(path: string, all: UnseenWord[], unseen: UnseenWord[]): Promise<VocabularyReport['lacking']> {
  // These load tfjs, which nothing else here needs.
  const [{ openGlove }, { folderSource }] = await Promise.all([import('@vtg/core'), import('@vtg/core/node')]);
  const glove = await openGlove(folderSource(dirname(path)), basename(path));
  const encoded = await glove.encode(all.map(({ word }) => word));
  const lacked = new Set(all.filter((_, i) => encoded[i].unknown?.includes(true)).map(({ word }) => word));
  const among = (words: UnseenWord[]) => sizeOf(words.filter(({ word }) => lacked.has(word)));
  return { queries: among(all), unseen: among(unseen) };
}

async function inspect(flags: VocabularyFlags): Promise<VocabularyReport> {
  const training = (await readPooledAnnotations(flags.train, flags)).map(({ query }) => query);
  const queries = await readAnnotations(flags.queries, flags);
  const originals = flags.original === undefined ? undefined : await readAnnotations(flags.original, flags);
  const texts = queries.map(({ query }) => query);
  const [all, unseen] = [wordsOf(texts), unseenWords(texts, training)];
  const split = splitByUnseenWords(queries, training);
  return {
    queries: queries.length,
    groups: ['0', '1', '2', '3+'].map((label, i) => ({ unseen: label, queries: split[i].length })),
    sizes: { training: sizeOf(wordsOf(training)), queries: sizeOf(all), unseen: sizeOf(unseen) },
    words: unseen,
    lacking: flags.text === undefined ? undefined : await lackingIn(flags.text, all, unseen),
    closed: split[0].map((one) => faultOf(one, `has no unseen word: ${JSON.stringify(one.query)}`)),
    changed: originals && differences(queries, originals),
  };
}

async function vocabulary(flags: VocabularyFlags): Promise<void> {
  const report = await inspect(flags);
  process.stdout.write(`${flags.json ? printableJson(report, 2) : formatVocabulary(report)}\n`);
  const { closed, changed = [] } = report;
  const failures = [
    ...(closed.length > 0 ? [`queries with no word unseen in training: ${closed.length}`] : []),
    ...(changed.length > 0 ? [`queries that differ from ${flags.original}: ${changed.length}`] : []),
  ];
  if (failures.length > 0) throw new VtgError('BAD_INPUT', `${flags.queries}: ${failures.join('; ')}.`);
}

/** Adds `vtg vocabulary`. */
export function addVocabularyCommand(program: Command): void {
  const command = program
    .command('vocabulary')
    .description('check that every query has a word unseen in training, and count such words')
    .requiredOption('--train <file>', 'training annotations; repeat it to pool files', repeated)
    .requiredOption('--queries <file>', 'the annotations to check')
    .option('--original <file>', 'the annotations before rewriting: checks that IDs, videos and spans are the same')
    .option('--text <file>', 'word vectors in GloVe text: adds the share of words that they lack');
  annotationOptions(command).option('--json', 'print JSON').action(vocabulary);
}
