// Words reach the page only as `textContent`, so they are never markup.
import { seekPlayer } from './player.js';

const ids = ['file', 'name', 'form', 'query', 'status', 'retry', 'warnings', 'moments', 'unplayable', 'player'];
const [file, name, form, query, status, retry, warnings, moments, unplayable, player] = ids.map((id) =>
  document.getElementById(id),
);

/** The upload, once the server has read it: its `id` and its `warnings`. */
let video;
let request = new AbortController();
let isUploading = false;

const item = (content) => {
  const element = document.createElement('li');
  element.append(content);
  return element;
};

/** @param again - Repeats what has failed, if that may help. */
function say(message, { notes = [], failed = false, again } = {}) {
  status.textContent = message;
  status.className = failed ? 'failed' : '';
  warnings.replaceChildren(...[...(video?.warnings ?? []), ...notes].map(item));
  moments.replaceChildren();
  if (!again && document.activeElement === retry) query.focus();
  retry.hidden = !again;
  retry.onclick = again;
}

/** Asks the server, in place of any earlier request. Gives its answer, or else shows why there is none. */
async function ask(url, options, again) {
  request.abort();
  request = new AbortController();
  const { signal } = request;
  try {
    const response = await fetch(url, { ...options, signal });
    const body = await response.json();
    if (response.ok) return body;
    say(body.error, { notes: body.warnings, failed: true, again: response.status >= 500 ? again : undefined });
  } catch {
    if (!signal.aborted) say('The server does not answer. Check that it is still running.', { failed: true, again });
  }
}

function momentButton({ start, end, score }, label) {
  const button = document.createElement('button');
  button.textContent = `${label} ${start.toFixed(1)} to ${end.toFixed(1)} s, score ${score.toFixed(2)}`;
  button.disabled = player.hidden;
  button.onclick = () => {
    seekPlayer(player, start);
    player.play().catch(() => {}); // A file that cannot be played fires `error`.
  };
  return item(button);
}

async function search() {
  const sentence = query.value;
  say('Searching…');
  const found = await ask(`/moments?${new URLSearchParams({ video: video.id, query: sentence })}`, {}, search);
  if (!found) return;
  const [best] = found.moments;
  say(`${best ? 'Found' : 'Nowhere'}: ${sentence}`, { notes: found.warnings });
  moments.append(...found.moments.map((moment, at) => momentButton(moment, `#${at + 1}:`)));
  if (found.closest) moments.append(momentButton(found.closest, 'Closest:'));
  if (best) seekPlayer(player, best.start);
}

async function upload(body) {
  video = undefined;
  say('Reading the video… The first one also waits for the server to download its model.');
  const asking = ask('/videos', { method: 'PUT', body }, () => upload(body));
  const own = request;
  isUploading = true;
  const answer = await asking;
  if (own !== request) return;
  [video, isUploading] = [answer, false];
  if (!video) return;
  say(`${body.name} is ready.`);
  if (query.value.trim()) await search();
}

file.onchange = () => {
  const [body] = file.files;
  if (!body) return;
  file.value = ''; // So that the same file can be chosen again.
  name.textContent = body.name;
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(body);
  player.hidden = unplayable.hidden = true;
  upload(body);
};

// A browser that lacks the picture's codec plays only the sound.
player.onloadedmetadata = player.onerror = () => {
  player.hidden = Boolean(player.error) || player.videoWidth === 0;
  unplayable.hidden = !player.hidden;
  for (const button of moments.querySelectorAll('button')) button.disabled = player.hidden;
};

form.onsubmit = (event) => {
  event.preventDefault();
  // An upload is searched when it has been read.
  if (video) search();
  else if (!isUploading && retry.hidden) say('Choose a video first.');
};
