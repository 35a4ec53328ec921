import { BASE_STYLE } from '../page/style.js';

/** Each for a light and for a dark page. */
const COLOURS = [
  ['#1d5bd6', '#82adff'],
  ['#b85c00', '#f2b25c'],
  ['#0a7263', '#58d3bf'],
  ['#b02a78', '#f58cc8'],
  ['#6b46c1', '#bda4ff'],
  ['#667400', '#c3d34f'],
  ['#c42b2b', '#ff8a80'],
  ['#444b55', '#cfd4db'],
];

/** The classes that give a line its colour, and a twin's its dashes. */
export const lineClass = (series: number, isBlind: boolean): string =>
  `series-${series % COLOURS.length}${isBlind ? ' blind' : ''}`;

const colours = (theme: number): string =>
  COLOURS.map((pair, at) => `.series-${at} { color: ${pair[theme]}; }`).join('\n');

export const STYLE = `${BASE_STYLE}
${colours(0)}
@media (prefers-color-scheme: dark) {
${colours(1)}
}
.key { display: inline-block; width: 1.4rem; margin-right: .45rem; border-top: 3px solid; vertical-align: middle; }
.key.blind { border-top-style: dashed; }
.legend {
  position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0 1.25rem; max-height: 25vh; overflow-y: auto;
  margin-top: 1.5rem; padding: .5rem 0; background: var(--page); list-style: none; font-size: .85rem;
}

.sheet, figure { padding: .6rem 1rem; border: 1px solid var(--rule); border-radius: .6rem; background: var(--card); }
.sheet { margin: .75rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .35rem 0; text-align: left; vertical-align: baseline; font-weight: 400; }
:is(th, td) + :is(th, td) { padding-left: 1rem; }
thead th { color: var(--faint); }
.scores tbody, .settings tbody tr { border-top: 1px solid var(--rule); }
.scores thead th { vertical-align: bottom; overflow-wrap: normal; }
.scores tbody th { min-width: 12rem; }
.scores .note { display: block; }
.scores :is(td, th + th) { text-align: right; }
.scores td { white-space: nowrap; }
.lead > * { font-weight: 600; }
.settings :is(th, td) { min-width: 5.5rem; }
.settings tbody th { white-space: nowrap; }
summary { width: fit-content; color: var(--faint); cursor: pointer; }

.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: 1rem; }
figure { display: grid; align-content: space-between; }
.plot { position: relative; height: 9.5rem; margin: 1.3rem .6rem 1.3rem 0; --gutter: 2.8rem; margin-left: var(--gutter); }
.x, .y { position: absolute; color: var(--faint); font-size: .72rem; line-height: 1rem; white-space: nowrap; }
.x { top: calc(100% + .3rem); transform: translateX(-50%); }
.y { left: calc(-1 * var(--gutter)); right: 0; display: flex; align-items: center; gap: .4rem; transform: translateY(50%); }
.y::after { content: ''; position: absolute; left: var(--gutter); right: 0; border-top: 1px solid var(--rule); }
svg { position: relative; display: block; width: 100%; height: 100%; overflow: visible; }
polyline, path {
  fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round; stroke-linecap: round;
  vector-effect: non-scaling-stroke;
}
path { stroke-width: 7; }
.blind polyline { stroke-dasharray: 3 4; }
g:hover polyline { stroke-width: 3; }

@media (max-width: 45rem) {
  .sheet { padding: .25rem .75rem; }
  .scores thead, .scores td:empty { display: none; }
  .scores, .scores tbody { display: block; }
  .scores thead + tbody { border: 0; }
  .scores tr {
    display: grid; grid-template-columns: repeat(auto-fill, minmax(5.75rem, 1fr)); gap: 0 .5rem; align-items: end;
    padding: .4rem 0;
  }
  .scores tbody th { grid-column: 1 / -1; padding: 0; }
  .scores .note { display: inline; }
  .scores tr td { padding: .1rem 0; text-align: left; white-space: normal; font-size: .85rem; }
  .scores td::before { content: attr(data-name); display: block; color: var(--faint); font-size: .7rem; font-weight: 400; }
}
`;
