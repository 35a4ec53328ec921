import { copyView, viewOf } from '../stock/views.js';
import type { Fused } from './definition.js';

/** The one kernel that changes an input. It has no output. */
export const writeRows: Fused<'VtgWriteRows'> = {
  name: 'VtgWriteRows',
  forward(launcher, { buffer, rows }, { start }) {
    copyView(launcher, rows.shape, viewOf(buffer, [start]), viewOf(rows));
    return [];
  },
};
