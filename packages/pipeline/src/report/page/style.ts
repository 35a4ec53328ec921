/** The colours and the type of every page. */
export const BASE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1b1e23; --faint: #5e6570; --rule: #dcdde0;
  --accent: #1d5bd6; --cited: #a85200; --trace: #0a7263;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121418; --card: #1b1e24; --ink: #e9ebee; --faint: #9ca4b0; --rule: #343943;
    --accent: #82adff; --cited: #f2b25c; --trace: #58d3bf;
  }
}
* { box-sizing: border-box; margin: 0; }
body {
  max-width: 70rem; margin: auto; padding: clamp(1.5rem, 5vw, 3rem) clamp(.75rem, 3vw, 2rem);
  background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
h1 { margin-bottom: .4rem; font-size: clamp(1.4rem, 4vw, 2.1rem); line-height: 1.25; }
h1.long { font-size: 1.1rem; line-height: 1.4; }
h2 { margin: 2rem 0 .75rem; font-size: 1.1rem; }
h3 { font-size: 1rem; font-weight: 600; }
code { white-space: nowrap; }
:focus-visible { outline: 3px solid var(--ink); outline-offset: 2px; }
.note { color: var(--faint); font-size: .85rem; }
.caveats { margin-top: 1rem; padding: 0 0 0 .75rem; border-left: 3px solid var(--cited); list-style: none; }
.caveat + .caveat { margin-top: .25rem; }
`;

export const STYLE = `${BASE_STYLE}
.summary { color: var(--faint); }
.timeline, .moment, .nowhere {
  padding: var(--inset); border: 1px solid var(--rule); border-radius: .6rem; background: var(--card);
  --inset: clamp(.75rem, 2vw, 1rem);
}
.nowhere { margin-top: 1.5rem; }
.nowhere h2 { margin: 0 0 .25rem; font-size: 1.3rem; }
.closest { --accent: var(--faint); }

.timeline + .timeline { margin-top: 1rem; }
.timeline header { display: flex; justify-content: space-between; align-items: baseline; gap: 1rem; }
.timeline header .note { flex: none; }
.strip { display: flex; gap: 1px; margin-top: .6rem; border-radius: .3rem; overflow: hidden; }
.strip img { flex: 1; width: 0; height: clamp(2.75rem, 6vw, 4rem); object-fit: cover; }
.plot { position: relative; min-height: 1.5rem; margin-top: .6rem; }
.curve { position: relative; display: block; width: 100%; height: clamp(4rem, 9vw, 6rem); overflow: visible; }
.curve polygon { fill: var(--faint); opacity: .14; }
.curve polyline {
  fill: none; stroke: var(--faint); stroke-width: 1.25; stroke-linejoin: round; vector-effect: non-scaling-stroke;
}
.axis { position: relative; height: 1.5rem; border-top: 1px solid var(--faint); }
.tick {
  position: absolute; padding: .15rem 0 0 .25rem; border-left: 1px solid var(--rule);
  color: var(--faint); font-size: .72rem; white-space: nowrap;
}

/* A bar covers its span, but is never narrower than --least, nor outside the timeline. */
.lanes { display: grid; grid-template-columns: 100%; gap: 2px; margin-top: .3rem; }
.bar {
  --least: 2px; --width: min(max(var(--length), var(--least)), 100%);
  position: relative; left: clamp(0%, var(--middle) - var(--width) / 2, 100% - var(--width));
  grid-area: var(--lane) / 1; width: var(--width); text-align: center; white-space: nowrap;
}
.band { position: absolute; height: 100%; background: var(--accent); opacity: .2; --least: 3px; }
.mark, .rank {
  --least: 1.7rem; border-radius: .3rem; background: var(--accent); color: var(--card);
  font-size: .8rem; font-weight: 700; line-height: 1.5rem; text-align: center; text-decoration: none;
}
.mark:hover, .mark.playing { background: var(--ink); }
.mark:focus-visible { z-index: 1; }
.pool { margin-top: .75rem; }
.unit { height: 5px; border-radius: 3px; background: var(--faint); opacity: calc(.25 + .6 * var(--score)); }
.cited {
  --least: 1.7rem; height: auto; opacity: 1; background: var(--cited); color: var(--card);
  font-size: .68rem; font-weight: 600;
}

.trace { margin-top: .75rem; padding-top: .75rem; border-top: 1px solid var(--rule); }
.trace b { font: 600 .85rem ui-monospace, monospace; }
.trace .plot { margin-top: .4rem; }
.trace .curve { height: 4rem; }
.trace polyline { stroke: var(--trace); }
.trace polygon { fill: var(--trace); }
.map { position: relative; height: max(var(--rows) * 2px, 8rem); }
.map.named { height: calc(var(--rows) * 1rem); }
.map svg { display: block; width: 100%; height: 100%; stroke: var(--trace); shape-rendering: crispEdges; }
.map ol { position: absolute; top: 0; max-width: 40%; padding: 0; list-style: none; font-size: .65rem; line-height: 1rem; }
.map li { height: 1rem; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.map span { padding: 0 .25rem; border-radius: .2rem; background: color-mix(in srgb, var(--card) 80%, transparent); }

.summary a { color: var(--cited); }
summary { width: fit-content; color: var(--faint); cursor: pointer; }
table { width: 100%; margin-top: .25rem; border-collapse: collapse; font-size: .9rem; }
:is(th, td) { padding: .3rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
:is(th, td) + :is(th, td) { width: 0; padding-left: 1rem; text-align: right; white-space: nowrap; }

.moments { display: grid; gap: 1rem; padding: 0; list-style: none; }
.moments:has(.screen) { grid-template-columns: repeat(auto-fill, minmax(min(18rem, 100%), 1fr)); }
.moment { overflow: hidden; scroll-margin: 1rem; }
.moment:has(video) { cursor: pointer; }
.moment.playing, .moment:target { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
.moment header { display: flex; align-items: center; gap: .6rem; margin-bottom: .3rem; }
.rank { min-width: var(--least); padding: 0 .3rem; }
.score { color: var(--ink); }
.words, .answer, .citation { width: fit-content; max-width: min(46rem, 100%); margin-top: .5rem; }
.words { padding-inline-start: .75rem; border-inline-start: 3px solid var(--rule); }
.citation b { color: var(--cited); }
.citation span { white-space: nowrap; }
.screen {
  position: relative; aspect-ratio: 16 / 9; margin: calc(-1 * var(--inset)); margin-bottom: var(--inset);
  background: #000;
}
.screen :is(video, img, .play) { position: absolute; inset: 0; width: 100%; height: 100%; object-fit: contain; }
.screen :focus-visible { outline-color: var(--accent); outline-offset: -3px; }
.screen video { scroll-margin: 1rem 0 6rem; }
.play { border: 0; background: none; cursor: pointer; }
.play::before, .play::after { content: ''; position: absolute; inset: 0; width: 3.2rem; height: 3.2rem; margin: auto; }
.play::before { border-radius: 50%; background: #000a; }
.play::after { background: #fff; clip-path: polygon(39% 30%, 72% 50%, 39% 70%); }
.moment:hover .play::before, .play:focus-visible::before { background: #1d5bd6; }
.failure { position: absolute; inset: 0 0 auto; padding: .5rem; background: #000; color: #fff; text-align: center; }

@media (max-width: 45rem) {
  .minor, .dense img:nth-child(even) { display: none; }
}
`;
