/** Values from 0 to `top`, at the middles of the first of `slots` equal stretches. */
export function Curve({ values, slots, top }: { values: readonly number[]; slots: number; top: number }) {
  const line = values.map((value, at) => `${at + 0.5},${(1 - value / top).toFixed(3)}`).join(' ');
  return (
    <svg class="curve" viewBox={`0 0 ${slots} 1`} preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`0.5,1 ${line} ${Math.max(values.length - 0.5, 0.5)},1`} />
      <polyline points={line} />
    </svg>
  );
}
