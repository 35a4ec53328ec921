import type { ComparedFigure, Comparison } from '@vtg/metrics';
import escapeLatex from 'escape-latex';
import { printable } from './printable.js';
import {
  bracketed,
  intervalSentences,
  levelOf,
  methodSentences,
  predictionCounts,
  pValue,
  shortName,
  signed,
} from './wording.js';

/** How a markup language writes users' text, figures, and a mean with its deviation. */
interface Markup {
  text(text: string): string;
  figure(figure: string): string;
  plusMinus: string;
}

/** The header, the systems' rows, and then for each system but the first its test against that one. */
function rowGroups(comparison: Comparison, { text, figure, plusMinus }: Markup): string[][][] {
  const { metrics, systems } = comparison;
  const row = (label: string, figures: Record<string, ComparedFigure>, cell: (one: ComparedFigure) => string) => [
    text(label),
    ...metrics.map((key) => cell(figures[key])).map((value) => value && figure(value)),
  ];
  const score = ({ value, deviation }: ComparedFigure) =>
    value.toFixed(2) + (deviation === undefined ? '' : ` ${plusMinus} ${deviation.toFixed(2)}`);
  const scores = systems.map(({ name, counts, figures }) =>
    row(counts.length > 1 ? `${name} (${counts.length} seeds)` : name, figures, score),
  );
  const tests = systems
    .slice(1)
    .map(({ name, figures }) =>
      [
        row(`${name} vs ${systems[0].name}`, figures, ({ difference }) => signed(difference?.value ?? 0)),
        row(`${levelOf(comparison)} interval`, figures, ({ difference }) => bracketed(difference?.interval)),
        row('p', figures, ({ difference }) => pValue(difference?.p)),
      ].filter((cells) => cells.slice(1).some(Boolean)),
    );
  return [[['System', ...metrics.map(shortName)].map(text)], scores, ...tests];
}

function notes(comparison: Comparison): string[] {
  const { systems } = comparison;
  const [counts] = systems[0].counts;
  const seeded = systems.some((system) => system.counts.length > 1);
  const predictions = systems.flatMap(({ name, counts: runs }) =>
    runs.map((run, i) => `Predictions of ${name}${runs.length > 1 ? `, run ${i + 1}` : ''}: ${predictionCounts(run)}.`),
  );
  return [
    ...methodSentences(comparison, counts),
    ...predictions,
    ...(seeded ? ['Several seeds are shown as their mean and standard deviation.'] : []),
    ...intervalSentences(comparison, counts, seeded ? 'videos and seeds' : 'videos'),
  ];
}

const markdown: Markup = {
  text: (text) => printable(text).replace(/[\\`*_[\]<|~&$]/g, '\\$&'),
  figure: (figure) => figure,
  plusMinus: '±',
};

/** A comparison as a Markdown table, with a list that says how it was made. */
export function comparisonAsMarkdown(comparison: Comparison): string {
  const [head, ...body] = rowGroups(comparison, markdown).flat();
  const widths = head.map((_, column) => Math.max(3, ...[head, ...body].map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column === 0 ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`));
  const lines = [head, rule, ...body].map((row) => {
    const cells = row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])));
    return `| ${cells.join(' | ')} |`;
  });
  return [...lines, '', ...notes(comparison).map((note) => `- ${markdown.text(note)}`)].join('\n');
}

/** The default font has other glyphs for the first three; the others would extend the `\\` or rule before a row. */
const LATEX_ESCAPES = { '<': '\\textless{}', '>': '\\textgreater{}', '|': '\\textbar{}', '[': '{[}', '*': '{*}' };

const latex: Markup = {
  text: (text) => escapeLatex(printable(text), { escapeMapFn: (defaults) => ({ ...defaults, ...LATEX_ESCAPES }) }),
  figure: (figure) => `$${figure}$`,
  plusMinus: '\\pm',
};

/** A comparison as a LaTeX `tabular` for the booktabs package, under comments that say how it was made. */
export function comparisonAsLatex(comparison: Comparison): string {
  const groups = rowGroups(comparison, latex).map((rows) => rows.map((row) => `${row.join(' & ')} \\\\`).join('\n'));
  return [
    ...notes(comparison).map((note) => `% ${printable(note)}`),
    `\\begin{tabular}{l${'r'.repeat(comparison.metrics.length)}}`,
    '\\toprule',
    groups.join('\n\\midrule\n'),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n');
}
