import type { FixedSpanReport, Flagged, Report, UnseenReport } from '@vtg/metrics';
import Table from 'cli-table3';
import { printable } from './printable.js';
import {
  bracketed,
  FEW_VIDEOS,
  intervalSentences,
  levelOf,
  methodSentences,
  predictionCounts,
  pValue,
  shortName,
  signed,
} from './wording.js';

const IDS_SHOWN = 5;
const WORDS_SHOWN = 15;

/** A table without the columns that are empty. */
function table(head: string[], rows: string[][]): string {
  const used = (cells: string[]) => cells.filter((_, column) => rows.some((row) => row[column]));
  const grid = new Table({
    head: used(head),
    colAligns: used(head).map((_, column) => (column === 0 ? 'left' : 'right')),
    style: { head: [], border: [], compact: true },
  });
  grid.push(...rows.map(used));
  return grid.toString();
}

function firstOf(items: readonly string[], most: number): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return printable(items.slice(0, most).join(', ')) + more;
}

function flaggedLines(flagged: Flagged): string[] {
  const labels: Record<keyof Flagged, string> = {
    skipped: 'Skipped',
    missing: 'Missing, and scored as misses',
    extra: 'Extra, and ignored',
    malformed: 'Malformed',
  };
  return Object.entries(flagged)
    .filter(([, ids]) => ids.length > 0)
    .map(([kind, ids]) => `  ${labels[kind as keyof Flagged]}: qid ${firstOf(ids.map(String), IDS_SHOWN)}.`);
}

function figureTable(title: string, figures: Record<string, number>, report: Report): string[] {
  const rows = Object.entries(figures).map(([key, value]) => [key, value.toFixed(2), bracketed(report.intervals[key])]);
  return rows.length > 0 ? [table([title, '%', `${levelOf(report)} interval`], rows)] : [];
}

function fixedSpanText({ span, brief, lead }: FixedSpanReport, report: Report): string {
  const rows = Object.entries(lead).map(([key, { value, interval, p }]) => [
    shortName(key),
    brief[key].toFixed(2),
    signed(value),
    bracketed(interval),
    pValue(p),
  ]);
  const [from, to] = [span.start, span.end].map((share) => `${Math.round(share * 100)}%`);
  const head = ['Score', 'Fixed span', "System's lead", `${levelOf(report)} interval`, 'p'];
  return `The best fixed span in training, blind to video and query, is ${from} to ${to} of the video.\n${table(head, rows)}`;
}

function unseenText({ words, groups }: UnseenReport, report: Report): string {
  if (words.length === 0) return 'Every word of the queries occurs in training.';
  const keys = Object.keys(report.brief).filter((key) => /^MR-full-(?:R1@|mIoU)/.test(key));
  const rows = groups.map(({ unseen, queries, brief, intervals }) => [
    unseen,
    String(queries),
    ...keys.map((key) => (queries > 0 ? `${brief[key].toFixed(2)} ${bracketed(intervals[key])}`.trim() : '')),
  ]);
  const listed = words.map(({ word, count }) => `${word} (${count})`);
  const head = ['Unseen', 'Queries', ...keys.map(shortName)];
  const hasSmallGroup =
    report.bootstrap.resamples > 0 && groups.some(({ queries }) => queries > 1 && queries < FEW_VIDEOS);
  const warning = hasSmallGroup
    ? `\nThe intervals of a group with fewer than ${FEW_VIDEOS} queries are too narrow.`
    : '';
  return `Words unseen in training: ${firstOf(listed, WORDS_SHOWN)}.\n${table(head, rows)}${warning}`;
}

/** A report as text for a terminal. */
export function formatReport(report: Report): string {
  const { counts, repeatCounts, fixedSpan, unseen, rejectBelow } = report;
  const lowConfidence = rejectBelow === undefined ? '' : `, or a confidence below ${rejectBelow}`;
  const preface = [
    ...methodSentences(report, counts),
    `Predictions: ${predictionCounts(counts)}.`,
    ...flaggedLines(report.flagged),
    ...(repeatCounts ? [`Second decoding: ${predictionCounts(repeatCounts)}.`] : []),
    ...(counts.absent > 0 ? [`A query is rejected if its answer has no moment${lowConfidence}.`] : []),
    ...intervalSentences(report, counts),
  ];
  return [
    preface.join('\n'),
    ...figureTable('Score', report.brief, report),
    ...figureTable('Diagnostic', report.diagnostics, report),
    ...(fixedSpan ? [fixedSpanText(fixedSpan, report)] : []),
    ...(unseen ? [unseenText(unseen, report)] : []),
  ].join('\n\n');
}
