import { type Moment, type QueryId, type Span, VtgError } from '@vtg/metrics';
import type { Extras, Features } from '../contracts.js';
import { expectFeatures, preprocess } from '../data/preprocess.js';
import { crop, trim } from '../data/timeline.js';
import type { Model } from '../model/model.js';
import { windowSeconds } from '../model/model-index.js';
import { breather } from '../search/breathe.js';
import { joinCurves } from '../search/windowed.js';
import { type TimeBase, toSeconds } from '../spans/time-base.js';
import { windowsOf } from '../spans/windows.js';
import { type Captured, capture } from './capture.js';
import { isWithin, resolvePath } from './paths.js';
import { attentionRows, outputRows, type Rows, timeAxes } from './time-axis.js';

/** Numbers along a video, for a report to draw. One row is a curve, and several are a map. */
export interface Trace {
  readonly name: string;
  /** Says what the numbers are. */
  readonly note?: string;
  /** Seconds from one column to the next. */
  readonly step: number;
  readonly rows: readonly ArrayLike<number>[];
  /** A name for each row. Default: its number, from 0. */
  readonly labels?: readonly string[];
}

/** Options of {@link captureTraces}. */
export interface TraceOptions {
  /** One video's stored features. */
  readonly features: Features;
  /** The sentence to answer. */
  readonly query: string;
  /** The query's ID, for a text encoder of precomputed features. */
  readonly id?: QueryId;
  /** Each gives its module's output, and the attention weights of every module inside it. */
  readonly paths: readonly string[];
  /** Sees the video in windows of at most this length. Default: as the model's `index` does. */
  readonly seconds?: number;
}

const KINDS = { outputs: outputRows, attention: attentionRows };
type Kind = keyof typeof KINDS;
type Recorded = Record<Kind, Record<string, Captured[]>>;

/** Where a tensor that runs along the video is found in each pass. */
interface Source {
  readonly kind: Kind;
  readonly name: string;
  readonly call: number;
  readonly axes: readonly number[];
}

type WindowRows = Rows & Span & { readonly step: number };

function sourcesIn(whole: Recorded, shorter: Recorded, steps: number): Source[] {
  return (Object.keys(KINDS) as Kind[]).flatMap((kind) =>
    Object.entries(whole[kind]).flatMap(([name, calls]) =>
      calls
        .map(({ shape }, call) => {
          const axes = timeAxes(shape, shorter[kind][name]?.[call]?.shape ?? [], steps);
          return { kind, name, call, axes };
        })
        .filter(({ axes }) => axes.length > 0),
    ),
  );
}

const pathOf = (name: string): string => name.split('/')[0];

/** The sources that one path asks for. It throws if there are none. */
function sourcesOf(path: string, sources: readonly Source[], { outputs }: Recorded): Source[] {
  const isOwn = (name: string): boolean => pathOf(name) === path;
  const own = sources.filter(({ kind, name }) => (kind === 'outputs' ? isOwn(name) : isWithin(pathOf(name), path)));
  if (own.length > 0) return own;
  const given = Object.entries(outputs).flatMap(([name, calls]) => (isOwn(name) ? calls : []));
  const shapes = [...new Set(given.map(({ shape }) => `[${shape.join(', ')}]`))].join(' and ');
  const reason = shapes
    ? `it gives ${shapes}, with no axis over the video's steps`
    : 'it gives no tensor when the model searches';
  throw new VtgError('INVALID_ARGUMENT', `"${path}" cannot be drawn along the video: ${reason}.`);
}

function titleOf({ kind, name, call }: Source, sources: readonly Source[]): string {
  const isRepeated = sources.some((other) => other.kind === kind && other.name === name && other.call !== call);
  return `${name || '(model)'}${isRepeated ? `, call ${call + 1}` : ''}`;
}

/** Each step shows the window whose middle is nearest. A row that a window lacks is NaN there. */
function joinWindows(windows: readonly WindowRows[], video: TimeBase): Omit<Trace, 'name'> {
  const [{ rows, note, step }] = windows;
  if (windows.length === 1) return { note, step, rows };
  const count = windows.reduce((most, window) => Math.max(most, window.rows.length), 0);
  const curvesOf = (row: number) => windows.map(({ step, rows }) => ({ step, scores: rows[row] ?? [Number.NaN] }));
  return {
    note: `${note} It is joined from ${windows.length} windows${count > 1 ? ', each with rows of its own' : ''}.`,
    step: video.step,
    rows: Array.from({ length: count }, (_, row) => joinCurves(curvesOf(row), windows, video)),
  };
}

/**
 * Asks a model one query about one video, and gives what some of its modules computed, along the video's time.
 * `reportPage` of `@vtg/pipeline` draws the traces. A path with nothing that runs along the video is refused.
 */
export async function captureTraces<M extends Moment, X extends Extras>(
  model: Model<M, X>,
  { features, query, id, paths, seconds }: TraceOptions,
): Promise<Trace[]> {
  expectFeatures(features);
  if (seconds !== undefined && !(seconds > 0))
    throw new VtgError('INVALID_ARGUMENT', `captureTraces: seconds must be above 0, but is ${seconds}.`);
  const { network, card } = model;
  const wanted = { outputs: paths, attention: paths.filter((path) => !resolvePath(network, path).method) };
  const record = (part: Features): Promise<Recorded> =>
    capture(network, wanted, async () => {
      const index = await model.index(part);
      await index.find(query, { id }).finally(() => index.dispose());
    });

  const video = trim(features);
  const runs = windowsOf(video, Math.min(seconds ?? Infinity, windowSeconds(card, video) ?? Infinity));
  const parts = runs.length === 1 ? [video] : runs.map((run) => crop(video, run));
  const { steps } = preprocess(parts[0], card.preprocessing);
  if (steps < 2) throw new VtgError('BAD_INPUT', 'the video has only one step, so nothing can be drawn along it.');
  const first = await record(parts[0]);
  const found = sourcesIn(first, await record(crop(video, { first: 0, last: steps - 2 })), steps);
  const sources = [...new Set(paths.flatMap((path) => sourcesOf(path, found, first)))];

  const bySource = sources.map((): WindowRows[] => []);
  const breathe = breather();
  for (const [at, part] of parts.entries()) {
    await breathe();
    const recorded = at === 0 ? first : await record(part);
    const window = { ...toSeconds(runs[at], video), step: preprocess(part, card.preprocessing).step };
    for (const [place, { kind, name, call, axes }] of sources.entries()) {
      const captured: Captured | undefined = recorded[kind][name]?.[call];
      bySource[place].push({ ...window, ...(captured ? KINDS[kind](captured, axes, steps) : { rows: [], note: '' }) });
    }
  }
  return sources.map((source, at) => ({ name: titleOf(source, sources), ...joinWindows(bySource[at], video) }));
}
