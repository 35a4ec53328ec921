import type { Sources } from '../data/examples.js';
import { sha256 } from '../data/sha256.js';
import type { ModelCard } from '../model/checkpoint.js';
import { shareableCard } from '../model/shareable.js';
import type { Reporter } from './contracts.js';
import { type Digests, expectSameInputs } from './digests.js';
import type { Plan } from './plan.js';
import { stageCard } from './run-card.js';
import { logOf } from './run-stages.js';
import type { SavedRun, Snapshot } from './saved-run.js';
import type { Splits } from './splits.js';
import type { StageRun } from './stages.js';

interface Context {
  readonly plan: Plan;
  /** With its encoders' paths. */
  readonly card: ModelCard;
  readonly runs: readonly StageRun[];
  readonly splits: Splits;
  readonly sources: Sources;
  /** Of the inputs as they are now. */
  readonly inputDigests: Digests;
  readonly report: Reporter;
}

/** Checks that a run which goes on is as it was left, and gives the function that saves it. The first save begins it. */
export async function saverOf(
  saved: SavedRun,
  { plan, card, runs, splits, sources, inputDigests, report }: Context,
): Promise<(snapshot: Snapshot) => Promise<void>> {
  const { record, settings, states, init } = plan;
  const digests = {
    ...inputDigests,
    init: record ? record.digests.init : init && (await sha256([init.bytes])),
  };
  if (record) {
    await expectSameInputs(saved.location, record.digests, digests, splits, sources);
    const written = states.flatMap(({ best }, at) => (best ? [runs[at].networkWeights(best.weights)] : []));
    await saved.expectOwnCheckpoint(card, written.at(-1), logOf(runs, states).length);
  }

  async function begin(): Promise<void> {
    // These may have been migrated, and the record must not be of a later version than they are.
    for (const [at, state] of states.entries())
      await saved.saveState(state, stageCard(card, runs[at].isFinal ? undefined : runs[at].number));
    const stages = plan.stages.filter((stage) => stage !== undefined);
    const shared = shareableCard(card);
    await saved.begin(
      {
        card: shared,
        settings: Object.fromEntries(Object.entries(settings)),
        stages: stages.length > 0 ? stages : undefined,
        holdOut: record?.holdOut ?? 'group',
        digests,
      },
      stages.length > 1 ? init?.bytes : undefined,
    );
    const located = {
      ...shared,
      video: { ...shared.video, source: card.video.source },
      text: { ...shared.text, location: card.text.location },
    };
    for (const place of (await saved.files.remember?.(located)) ?? [])
      report.warn(`The cache cannot be written, so whatever uses this model must be told of ${place} again.`);
  }

  let begun: Promise<void> | undefined;
  return async (snapshot) => {
    begun ??= begin();
    await begun;
    await saved.save(snapshot);
  };
}
