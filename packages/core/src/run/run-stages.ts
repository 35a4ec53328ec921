import type { ModelCard } from '../model/checkpoint.js';
import type { TrainerState } from '../train/contracts.js';
import { train } from '../train/train.js';
import type { Reporter, RunEpoch, TrainModelOptions } from './contracts.js';
import { stageCard } from './run-card.js';
import type { Snapshot } from './saved-run.js';
import type { StageRun } from './stages.js';

interface Context extends Pick<TrainModelOptions, 'signal' | 'ranks' | 'onProgress' | 'onEpoch'> {
  readonly card: ModelCard;
  readonly report: Reporter;
  save?(snapshot: Snapshot): Promise<void>;
}

/** The log of the stages that have these states. */
export function logOf(runs: readonly StageRun[], states: readonly TrainerState[]): RunEpoch[] {
  return states.flatMap(({ log }, at) => log.map((epoch) => ({ stage: runs[at].number, ...epoch })));
}

/** Trains each stage in turn, from its saved state if it has one. Gives the state that each ends in. */
export async function runStages(
  runs: readonly StageRun[],
  saved: readonly TrainerState[],
  { card, report, save, signal, ranks, onProgress, onEpoch }: Context,
): Promise<TrainerState[]> {
  const ended: TrainerState[] = [];
  for (const [at, run] of runs.entries()) {
    const resume: TrainerState | undefined = saved[at];
    let reported = resume?.log.length ?? 0;
    const store = async (state: TrainerState): Promise<void> => {
      await save?.({
        state,
        ended,
        card: stageCard(card, run.isFinal ? undefined : run.number),
        weights: state.best && run.networkWeights(state.best.weights),
        log: logOf(runs, [...ended, state]),
      });
      for (const epoch of state.log.slice(reported)) onEpoch?.({ stage: run.number, ...epoch }, run.settings);
      reported = state.log.length;
    };
    if (run.number && at >= saved.length - 1) report.notice(`Stage ${run.number}: ${run.summary}.`);
    if (resume && at === saved.length - 1) {
      report.notice(`Going on from update ${resume.step}.`);
      await store(resume);
    }
    const state = await train({
      ...run,
      resume,
      onProgress: (progress) => onProgress?.({ ...progress, stage: run.number }),
      onWarning: report.warn,
      save: store,
      signal,
      ranks,
    });
    const { leadIn, epochs, patience, select } = run.settings;
    if (state.log.length < leadIn + epochs)
      report.notice(
        `Stopped early, after epoch ${state.log.length - leadIn}: ${select} has not risen for ${patience} epoch${patience > 1 ? 's' : ''}.`,
      );
    ended.push(state);
    const figures = state.best && state.log[state.best.epoch - 1].validation;
    // Without a video, no part can work.
    if (figures && !card.preprocessing.videoBlind)
      for (const fault of run.model.faults?.(figures) ?? []) report.warn(fault);
  }
  return ended;
}
