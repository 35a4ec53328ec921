import { html, type Markup } from '../page/html.js';
import { printable } from '../printable.js';
import { type Experiment, stageOf } from './experiment.js';
import { keptEpoch } from './stage-charts.js';
import { digitsFor, mean, meanAndDeviation } from './statistics.js';
import { lineClass } from './style.js';
import { isBlind, type Pair, type Series } from './twins.js';

const EPOCH = 'Epoch';

/** The validation scores of each seed's kept epoch. */
const keptScores = ({ runs }: Experiment): Readonly<Record<string, number>>[] =>
  runs.map((run) => stageOf(run)?.kept?.validation).filter((scores) => scores !== undefined);

const seedScores = (experiment: Experiment, name: string): number[] =>
  keptScores(experiment)
    .map((scores) => scores[name])
    .filter(Number.isFinite);

/** An experiment's folder, after a sample of its line. */
export const seriesName = ({ experiment, series }: Series): Markup =>
  html`<span class="key ${lineClass(series, isBlind(experiment))}"></span>${printable(experiment.folder)}`;

/** A narrow screen has no row of headings, and shows `data-name` above each number. */
const cell = (name: string, text: string): Markup => html`<td data-name="${printable(name)}">${text}</td>`;

function scoreRow(shown: Series, names: readonly string[]): Markup {
  const { experiment } = shown;
  const seeds = keptScores(experiment).length;
  const about = `${isBlind(experiment) ? 'video-blind ' : ''}${experiment.runs[0].card.kind}${seeds > 1 ? `, ${seeds} seeds` : ''}`;
  const scores = names.map((name) => {
    const values = seedScores(experiment, name);
    return cell(name, values.length > 0 ? meanAndDeviation(values) : '');
  });
  const epochs = experiment.runs.flatMap((run) => stageOf(run) ?? []).flatMap((stage) => keptEpoch(stage) ?? []);
  return html`<tr><th>${seriesName(shown)} <span class="note">${printable(about)}</span></th>${scores}${cell(EPOCH, epochs.join(', '))}</tr>`;
}

function leadRow(experiment: Experiment, twin: Experiment, names: readonly string[]): Markup {
  const leads = names.map((name) => {
    const [own, blind] = [experiment, twin].map((one) => mean(seedScores(one, name)));
    const size = Math.abs(own - blind).toFixed(Math.min(digitsFor(own), digitsFor(blind)));
    return cell(name, Number.isNaN(own - blind) ? '' : `${own < blind && Number(size) > 0 ? '−' : '+'}${size}`);
  });
  return html`<tr class="lead"><th>Lead over its twin</th>${leads}<td></td></tr>`;
}

/** The scores of each experiment, then its twin's, then its lead. */
export function scoreTable(pairs: readonly Pair[], all: readonly Series[]): Markup {
  const names = [...new Set(all.flatMap(({ experiment }) => keptScores(experiment).flatMap(Object.keys)))];
  const row = (one: Experiment): Markup[] =>
    all.filter(({ experiment }) => experiment === one).map((shown) => scoreRow(shown, names));
  const groups = pairs.map(
    ({ experiment, twin }) =>
      html`<tbody>${row(experiment)}${twin && [row(twin), leadRow(experiment, twin, names)]}</tbody>`,
  );
  const headings = ['Run', ...names, EPOCH].map((name) => html`<th>${printable(name)}</th>`);
  return html`<div class="sheet"><table class="scores"><thead><tr>${headings}</tr></thead>${groups}</table></div>`;
}
