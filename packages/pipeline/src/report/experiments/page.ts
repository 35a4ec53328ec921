import { html, type Markup } from '../page/html.js';
import { printable } from '../printable.js';
import { type Chart, drawChart } from './chart.js';
import { differencesOf, type Experiment, unfinishedParts } from './experiment.js';
import { scoreTable, seriesName } from './score-table.js';
import { settingsTables } from './settings-table.js';
import { trainingCharts, validationCharts } from './stage-charts.js';
import { STYLE } from './style.js';
import { isBlind, type Pair, type Series, seriesOf, splitDigest, twinDifferences } from './twins.js';

/** Marks a file as one that `vtg report` may replace. */
export const GENERATOR = '<meta name="generator" content="vtg report">';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

function experimentCaveats(experiment: Experiment): string[] {
  const { folder, runs } = experiment;
  const differences = differencesOf(runs).join(', ');
  return [
    ...unfinishedParts(experiment),
    ...runs
      .filter(({ isBeingReplaced }) => isBeingReplaced)
      .map((run) => `${run.folder} is the earlier run: the one that --overwrite began there has not ended.`),
    ...(differences ? [`The seeds of ${folder} differ in ${differences}.`] : []),
  ];
}

function twinCaveats({ experiment, twin }: Pair): string[] {
  if (isBlind(experiment)) return [];
  if (!twin)
    return [
      `${experiment.folder} has no twin. Train it again with --video-blind, to see how much it owes to the video.`,
    ];
  const differences = twinDifferences(experiment, twin).join(', ');
  return differences
    ? [`${twin.folder} is not quite the twin of ${experiment.folder}. They differ in ${differences}.`]
    : [];
}

/** Sets the flags in a sentence as code, which no line break splits. */
const withFlags = (sentence: string): Markup[] =>
  sentence.split(/(?<= )(--[a-z-]+)/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : html`${part}`));

/** What makes the scores hard to compare. */
function caveats(pairs: readonly Pair[], all: readonly Series[]): Markup | false {
  const splits = new Set(all.flatMap(({ experiment }) => experiment.runs.map(splitDigest)));
  const items = [
    ...all.flatMap(({ experiment }) => experimentCaveats(experiment)),
    ...pairs.flatMap(twinCaveats),
    ...(splits.size > 1
      ? [
          'These runs were not all trained and validated on the same queries. Without --val, each seed holds out other videos.',
        ]
      : []),
  ].map((caveat) => html`<li class="caveat">${withFlags(printable(caveat))}</li>`);
  return items.length > 0 && html`<ul class="caveats">${items}</ul>`;
}

function section(title: string, charts: readonly Chart[]): Markup | false {
  return charts.length > 0 && html`<h2>${title}</h2><div class="charts">${charts.map(drawChart)}</div>`;
}

function curves(all: readonly Series[]): Markup {
  const stages = all.flatMap(({ experiment }) => experiment.runs.flatMap((run) => run.stages));
  const early = [...new Set(stages.flatMap(({ stage }) => stage ?? []))].sort((a, b) => a - b);
  const sections = [
    section('Validation', validationCharts(all)),
    section('Training', trainingCharts(all)),
    early.map((number) =>
      section(`Stage ${number}`, [...validationCharts(all, number), ...trainingCharts(all, number)]),
    ),
  ];
  return html`<section><ul class="legend">${all.map((shown) => html`<li>${seriesName(shown)}</li>`)}</ul>
<p class="note">Each seed has a line, and a dot marks its kept epoch. A long curve shows the means of neighbouring updates.</p>
${sections}</section>`;
}

/** Experiments as one self-contained HTML page, which has no script and makes no request. */
export function runsPage(pairs: readonly Pair[]): string {
  const all = seriesOf(pairs);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${{ source: GENERATOR }}
<meta http-equiv="Content-Security-Policy" content="${{ source: POLICY }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${printable(pairs.map(({ experiment }) => experiment.folder).join(', '))} · vtg report</title>
<link rel="icon" href="data:,">
<style>${{ source: STYLE }}</style>
</head>
<body>
<main>
<p class="note">vtg report</p>
<h1>Scores and curves</h1>
${scoreTable(pairs, all)}
<p class="note">Validation scores of the kept epochs, as the mean ± the standard deviation of the seeds.
They are a little too high if they also chose the epoch. <code>vtg compare</code> gives scores on a test set.</p>
${caveats(pairs, all)}
${curves(all)}
<h2>Settings</h2>
${settingsTables(all)}
</main>
</body>
</html>
`.source;
}
