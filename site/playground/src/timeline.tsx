import type { Span } from '@vtg/metrics';
import type { ComponentChildren } from 'preact';
import { clock, ticks } from './times.js';

interface Parent {
  readonly children?: ComponentChildren;
}

interface TimelineProps extends Parent {
  readonly duration: number;
  readonly label: string;
  /** `group` if it holds buttons. */
  readonly role?: 'img' | 'group';
}

/** Lanes over one time axis. What it shows must also be on the page in words. */
export function Timeline({ duration, label, role = 'img', children }: TimelineProps) {
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both of its roles take a label.
    <div class="timeline" role={role} aria-label={label} style={{ '--duration': duration }}>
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

interface LaneProps extends Parent {
  readonly name: string;
  readonly note: string;
  readonly rows?: number;
  /** Hears where the lane was clicked, from 0 to 1. */
  onPoint?(share: number): void;
}

export function Lane({ name, note, rows = 1, onPoint, children }: LaneProps) {
  function onClick({ clientX, currentTarget }: MouseEvent): void {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    onPoint?.((clientX - left) / width);
  }
  return (
    <>
      <div class="lane">
        <b>{name}</b> <span class="note">{note}</span>
      </div>
      {/* biome-ignore lint/a11y: the keyboard seeks with the player's own controls. */}
      <div class={onPoint ? 'track playable' : 'track'} style={{ '--rows': rows }} onClick={onPoint && onClick}>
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
