import type { Sources } from '../data/examples.js';
import type { Ranks } from '../ranks/ranks.js';
import type { Reporter, RunFiles, TrainModelOptions } from './contracts.js';
import { type Digests, SUBJECTS } from './digests.js';
import { type Plan, planRun } from './plan.js';
import { SavedRun } from './saved-run.js';

/** The options as a rank other than the first has them. It keeps nothing, and tells of nothing. */
export function followerOptions<Options extends TrainModelOptions>(options: Options): Options {
  return { ...options, out: undefined, onProgress: undefined, onEpoch: undefined, onNotice() {}, onWarning() {} };
}

const readOnly = (location: string, files: Pick<RunFiles, 'locate' | 'read'>): SavedRun =>
  new SavedRun(location, files as RunFiles);

/** What rank 0 made its plan from. The bytes of each follow. */
interface Contents {
  readonly location?: string;
  readonly names: readonly string[];
  readonly hasInit: boolean;
}

/**
 * `planRun` on every rank. Rank 0 goes first, and sends `init` and the files of the run that it has read. So the others
 * need not see the run's folder.
 */
export async function planOnRanks(
  ranks: Ranks,
  options: TrainModelOptions,
  saved: SavedRun | undefined,
  report: Reporter,
): Promise<Plan> {
  const files = new Map<string, Uint8Array>();
  const remembering = (run: SavedRun): SavedRun =>
    readOnly(run.location, {
      locate: (name) => run.files.locate(name),
      async read(name) {
        const bytes = await run.files.read(name);
        if (bytes) files.set(name, bytes);
        return bytes;
      },
    });
  const plan = ranks.isFirst ? await planRun(options, saved && remembering(saved), report) : undefined;

  const contents = { location: saved?.location, names: [...files.keys()], hasInit: options.init !== undefined };
  const { location, names, hasInit } = ranks.broadcast<Contents>('contents of the run', contents);
  for (const name of names) files.set(name, ranks.broadcastBytes('file', files.get(name)));
  const init = hasInit ? ranks.broadcastBytes('init', options.init) : undefined;
  if (plan) return plan;
  const copy = { locate: (name: string) => `${location}/${name}`, read: async (name: string) => files.get(name) };
  return planRun({ ...options, init }, location === undefined ? undefined : readOnly(location, copy), report);
}

/** Throws unless all ranks would train the same model, in the same way. */
export function expectSamePlan(ranks: Ranks, { definition }: TrainModelOptions, { settings, stages }: Plan): void {
  ranks.expectSame({
    'another model': [definition.kind, definition.version],
    'other stages': stages,
    'other settings': settings,
  });
}

/** Throws unless all ranks have read the same data. */
export function expectSameData(ranks: Ranks, digests: Digests, { text }: Sources): void {
  ranks.expectSame({
    ...Object.fromEntries(Object.entries(SUBJECTS).map(([name, subject]) => [subject, digests[name as keyof Digests]])),
    'another text encoder': [text.id, text.dtype],
  });
}
