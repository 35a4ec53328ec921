import type { QueryId, UnseenWord } from '@vtg/metrics';
import Table from 'cli-table3';
import { printable } from './printable.js';

const FAULTS_SHOWN = 10;
const WORDS_SHOWN = 15;

/** A number of words: with their repeats, and without. */
export interface WordCount {
  tokens: number;
  distinct: number;
}

/** A query that fails a check. */
export interface QueryFault {
  id: QueryId;
  /** Its file and line. */
  origin: string;
  cause: string;
}

/** What `vtg vocabulary` finds. */
export interface VocabularyReport {
  queries: number;
  /** The queries by their number of distinct unseen words. */
  groups: { unseen: string; queries: number }[];
  /** The words of the training queries, of the checked ones, and those of the latter that are unseen. */
  sizes: Record<'training' | 'queries' | 'unseen', WordCount>;
  /** The most frequent first. */
  words: UnseenWord[];
  /** With `--text`: how many of the words in `sizes` the GloVe file lacks. */
  lacking?: Record<'queries' | 'unseen', WordCount>;
  /** The queries that have no unseen word. */
  closed: QueryFault[];
  /** With `--original`: the queries that are missing or extra, or have another video or other spans. */
  changed?: QueryFault[];
}

function table(head: string[], rows: string[][]): string {
  const colAligns = head.map((_, column) => (column === 0 ? 'left' : 'right'));
  const grid = new Table({ head, colAligns, style: { head: [], border: [], compact: true } });
  grid.push(...rows);
  return grid.toString();
}

function withShare(part: number, whole: number): string {
  return whole > 0 ? `${part} (${((100 * part) / whole).toFixed(2)}%)` : '0';
}

function sizeTable({ sizes, lacking }: VocabularyReport): string {
  const row = (label: string, count: WordCount, of?: WordCount) => [
    label,
    ...(['tokens', 'distinct'] as const).map((key) => (of ? withShare(count[key], of[key]) : String(count[key]))),
  ];
  const rows = [
    row('In training', sizes.training),
    row('In the queries', sizes.queries),
    ...(lacking ? [row('  not in GloVe', lacking.queries, sizes.queries)] : []),
    row('Unseen', sizes.unseen, sizes.queries),
    ...(lacking ? [row('  not in GloVe', lacking.unseen, sizes.unseen)] : []),
  ];
  return table(['Words', 'Tokens', 'Distinct'], rows);
}

function verdict(faults: readonly QueryFault[], passed: string, failed: string): string {
  if (faults.length === 0) return passed;
  const lines = faults
    .slice(0, FAULTS_SHOWN)
    .map(({ id, origin, cause }) => printable(`  ${origin}: qid ${JSON.stringify(id)} ${cause}.`));
  const more = faults.length > FAULTS_SHOWN ? [`  and ${faults.length - FAULTS_SHOWN} more; --json lists all.`] : [];
  return [`${failed}: ${faults.length}.`, ...lines, ...more].join('\n');
}

/** A vocabulary report as text for a terminal. */
export function formatVocabulary(report: VocabularyReport): string {
  const { queries, groups, words, closed, changed } = report;
  const rows = groups.map((group) => [group.unseen, withShare(group.queries, queries)]);
  const frequent = words.slice(0, WORDS_SHOWN).map(({ word, count }) => `${word} (${count})`);
  const same = 'The IDs, videos and spans are those of the original.';
  return [
    table(['Unseen words', 'Queries'], [...rows, ['All', String(queries)]]),
    sizeTable(report),
    ...(words.length > 0 ? [`Most frequent unseen words: ${printable(frequent.join(', '))}.`] : []),
    verdict(closed, 'Every query has a word unseen in training.', 'Queries with no unseen word'),
    ...(changed ? [verdict(changed, same, 'Queries that differ from the original')] : []),
  ].join('\n\n');
}
