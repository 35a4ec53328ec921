import type { Span } from '@vtg/metrics';
import type { ComponentChildren } from 'preact';
import { clock, ticks } from './times.js';

interface Parent {
  readonly children?: ComponentChildren;
}

/** Lanes over one time axis. It is a picture, so what it shows must also be on the page in words. */
export function Timeline({ duration, label, children }: Parent & { duration: number; label: string }) {
  return (
    <div class="timeline" role="img" aria-label={label} style={{ '--duration': duration }}>
      {children}
      <div class="track axis">
        {ticks(duration).map((start) => (
          <span key={start} style={{ '--start': start }}>
            {clock(start)}
          </span>
        ))}
      </div>
    </div>
  );
}

export function Lane({ name, note, rows = 1, children }: Parent & { name: string; note: string; rows?: number }) {
  return (
    <>
      <div class="lane">
        <b>{name}</b> <span class="note">{note}</span>
      </div>
      <div class="track" style={{ '--rows': rows }}>
        {children}
      </div>
    </>
  );
}

export function Bar({ span, kind, row = 0, children }: Parent & { span: Span; kind: string; row?: number }) {
  return (
    <span class={`bar ${kind}`} style={{ '--start': span.start, '--end': span.end, '--row': row }}>
      {children}
    </span>
  );
}

/** For each span, the first row on which it overlaps no earlier one. */
export function stack(spans: readonly Span[]): number[] {
  const rows: number[] = [];
  for (const { start, end } of spans) {
    const taken = rows.filter((_, at) => spans[at].start < end && start < spans[at].end);
    rows.push([...spans.keys()].findIndex((row) => !taken.includes(row)));
  }
  return rows;
}
