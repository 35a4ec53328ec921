import { proxy } from 'comlink';
import { useState } from 'preact/hooks';
import { connect } from '../connect.js';
import { useAsync } from '../use-async.js';
import { Ask } from './ask.js';
import { LossCharts, type Losses } from './loss-charts.js';
import type { OnProgress } from './stages.js';
import type { Trainer } from './worker.js';

const start = () => connect<Trainer>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));

export function TrainPanel() {
  const [trainer] = useState(start);
  const [stages, setStages] = useState<readonly Losses[]>([]);
  const onProgress: OnProgress = (stage, { loss, steps }) =>
    setStages((before) => before.toSpliced(stage, 1, { steps, values: [...(before[stage]?.values ?? []), loss] }));
  const { value: score, error } = useAsync(() => trainer.call((api) => api.train(proxy(onProgress))), []);

  return (
    <>
      <section class="card">
        <h2>Train F2G from random weights</h2>
        <p>
          <strong>The data are generated</strong>: each “video” is a sequence of noisy vectors, in which patterns stand
          for coloured shapes. That shows how the model works, not how it scores on real video.
        </p>
        <LossCharts stages={stages} />
        <p role="status" class={error && 'error'}>
          {error && `Training failed: ${error}`}
          {!error && !score && (stages.length > 0 ? `Training: stage ${stages.length} of 3…` : 'Starting…')}
          {score && (
            <>
              Trained in {score.seconds.toFixed(0)} s on {score.threads} thread{score.threads > 1 && 's'}. On{' '}
              {score.queries} queries about videos that it has never seen,{' '}
              <strong>{(100 * score.recall).toFixed(1)}%</strong> of its answers are right (IoU of 0.7 or more). No
              video-blind twin is trained here, so this does not show how much could be guessed without the video.
            </>
          )}
        </p>
      </section>
      <section class="card">
        <h2>Ask about a video that it has never seen</h2>
        {score ? <Ask trainer={trainer} /> : <p class="note">This opens when the model is trained.</p>}
      </section>
    </>
  );
}
