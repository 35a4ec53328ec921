import type { Features, Found } from '@vtg/core';
import type { CitedMoment, F2GExtras } from '@vtg/f2g';
import { Bar, Lane, stack, Timeline } from '../timeline.js';
import { inSeconds } from '../times.js';
import type { Video } from './generate.js';
import { Glyph } from './glyph.js';
import type { Scene } from './scenes.js';

export interface Answer {
  readonly video: Video;
  /** Left out unless the model knows every word of the query. */
  readonly found?: Found<CitedMoment> & F2GExtras['found'];
  readonly truth: readonly Scene[];
}

/** A column for each step. */
function HeatMap({ values, steps, dim }: Features) {
  return (
    <svg class="heat" viewBox={`0 0 ${steps} ${dim}`} preserveAspectRatio="none" aria-hidden="true">
      {Array.from(values, (value, at) => (
        <rect key={at} x={Math.floor(at / dim)} y={at % dim} width="1" height="1" opacity={0.3 + value / 7} />
      ))}
    </svg>
  );
}

export function AnswerTimeline({ video: { scenes, features }, found, truth }: Answer) {
  const { pool = [], moments: [best] = [] } = found ?? {};
  const rows = stack(pool);
  const shown = scenes.map((scene) => `a ${scene.colour} ${scene.shape} at ${inSeconds(scene)}`).join(', ');
  return (
    <Timeline duration={features.duration} label={`A timeline of the video, which shows ${shown}.`}>
      <Lane name="Video" note="what happens">
        {scenes.map((scene) => (
          <Bar key={scene.start} span={scene} kind="scene">
            <Glyph {...scene} />
          </Bar>
        ))}
      </Lane>
      <Lane name="Features" note="all that the model sees" rows={2}>
        <HeatMap {...features} />
      </Lane>
      <Lane name="Pool" note="events found with no query" rows={Math.max(1, ...rows) + 1}>
        {pool.map((unit, id) => (
          <Bar key={id} span={unit} kind={id === best.citation.id ? 'cited' : 'unit'} row={rows[id]}>
            {id + 1}
          </Bar>
        ))}
      </Lane>
      <Lane name="Citation" note="the event it picks">
        {best && (
          <Bar span={best.citation} kind="cited">
            {best.citation.id + 1}
          </Bar>
        )}
      </Lane>
      <Lane name="Measured" note="its answer">
        {best && <Bar span={best} kind="measured" />}
      </Lane>
      <Lane name="Truth" note="what was planted">
        {truth.map((scene) => (
          <Bar key={scene.start} span={scene} kind="truth" />
        ))}
      </Lane>
    </Timeline>
  );
}
