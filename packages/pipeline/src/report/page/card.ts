import { printable } from '../printable.js';
import type { ScoreFormat } from '../scores.js';
import { html, type Markup } from './html.js';
import type { RankedMoment } from './report.js';
import { clockSpan } from './times.js';

/** How much of a moment its clip plays, if that is not all of it. */
function cutShort({ clip, clipSeconds, start, end }: RankedMoment): string | false {
  const isCut = clip !== undefined && clipSeconds !== undefined && Number((end - start).toFixed(1)) > clipSeconds;
  return isCut && `first ${Number(clipSeconds.toFixed(1))} s`;
}

/** What a screen reader says of a moment's button or mark. */
export function momentLabel(moment: RankedMoment): string {
  const [played, plain] = moment.closest
    ? ['Play the closest moment', 'Closest moment']
    : [`Play moment ${moment.rank}`, `Moment ${moment.rank}`];
  const part = cutShort(moment);
  return `${moment.clip ? played : plain}, ${clockSpan(moment)}${part ? `, ${part} only` : ''}`;
}

function picture(moment: RankedMoment): Markup | undefined {
  const { thumbnail, clip } = moment;
  if (!clip) return thumbnail ? html`<div class="screen"><img src="${thumbnail}" alt=""></div>` : undefined;
  const poster = thumbnail && html` poster="${thumbnail}"`;
  return html`<div class="screen"><video preload="none" playsinline${poster} src="${clip}"></video>
<button class="play" type="button" aria-label="${momentLabel(moment)}"></button>
<p class="failure" role="alert" hidden>This browser cannot play the clip.</p></div>`;
}

function citationLine(citation: NonNullable<RankedMoment['citation']>): Markup {
  return html`<p class="citation note">Cites <b>unit ${citation.id}</b>, <span>${clockSpan(citation)}</span>,
with probability ${citation.probability.toFixed(2)}</p>`;
}

/** A moment as an item of the ranking. `name` is its file's, where there are several. */
export function momentCard(moment: RankedMoment, format: ScoreFormat, name?: string): Markup {
  const { rank, start, end, score, words, answer, citation, closest } = moment;
  const part = cutShort(moment);
  return html`<li class="moment${closest && ' closest'}" id="moment-${rank}" tabindex="-1">
${picture(moment)}
<header><span class="rank">${closest ? 'Closest' : rank}</span><h3 class="span">${clockSpan(moment)}</h3></header>
<p class="note">Score <b class="score">${format.score(score)}</b> · ${(end - start).toFixed(1)} s long</p>
${part && html`<p class="cut note">The clip plays only the ${part}.</p>`}
${closest && html`<p class="note">Below the threshold</p>`}
${name && html`<p class="name note" dir="auto">${printable(name)}</p>`}
${words && html`<blockquote class="words" dir="auto">${words}</blockquote>`}
${answer && html`<p class="answer" dir="auto">${answer}</p>`}
${citation && citationLine(citation)}
</li>`;
}
