// Words reach the page only as text nodes, so they are never markup.
import { seekPlayer } from './player.js';

const ids = [
  'file',
  'form',
  'query',
  'status',
  'retry',
  'warnings',
  'moments',
  'unplayable',
  'player',
  'heading',
  'videos',
];
const [file, form, query, status, retry, warnings, moments, unplayable, player, heading, videos] = ids.map((id) =>
  document.getElementById(id),
);

/** The name of each video in the library, by its ID. */
let names = new Map();
let searching = new AbortController();
/** Uploads go one at a time. */
let uploading = Promise.resolve();

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[content].flat());
  return made;
}

/** @param again - Repeats what has failed, if that may help. */
function say(message, { notes = [], failed = false, again } = {}) {
  status.textContent = message;
  status.className = failed ? 'failed' : '';
  warnings.replaceChildren(...notes.map((note) => element('li', note)));
  if (!again && document.activeElement === retry) query.focus();
  retry.hidden = !again;
  retry.onclick = again;
}

/** The server's answer. If it has an `error`, `mayPass` says whether to try again. */
async function ask(url, options) {
  try {
    const response = await fetch(url, options);
    return { ...(await response.json()), mayPass: response.status >= 500 };
  } catch {
    return { error: 'The server does not answer. Check that it is still running.', mayPass: true };
  }
}

const sayFailure = ({ error, warnings: notes, mayPass }, again) =>
  say(error, { notes, failed: true, again: mayPass ? again : undefined });

async function remove(id) {
  const name = names.get(id);
  const answer = await ask(`/videos/${id}`, { method: 'DELETE' });
  if (answer.error) return sayFailure(answer, () => remove(id));
  for (const item of moments.querySelectorAll(`[data-video="${id}"]`)) item.remove();
  if (player.src.endsWith(id)) {
    player.pause();
    player.hidden = unplayable.hidden = true;
  }
  await showLibrary();
  say(`${name} is removed.`);
  file.focus();
}

async function showLibrary() {
  const answer = await ask('/videos');
  if (answer.error) return sayFailure(answer, () => location.reload());
  names = new Map(answer.videos.map(({ id, name }) => [id, name]));
  heading.hidden = names.size === 0;
  const toItem = ({ id, name, duration }) =>
    element(
      'li',
      [
        element('span', [element('bdi', name), `, ${Math.round(duration)} s`]),
        element('button', 'Remove', { className: 'remove', ariaLabel: `Remove ${name}`, onclick: () => remove(id) }),
      ],
      { className: 'video' },
    );
  videos.replaceChildren(...answer.videos.map(toItem));
}

/** Takes the player to a moment, and marks its button. */
function show({ video, start }, button) {
  for (const other of moments.querySelectorAll('button')) other.ariaCurrent = other === button ? 'true' : null;
  if (!player.src.endsWith(video)) {
    // Firefox may decode no picture for a player that is hidden.
    [player.hidden, unplayable.hidden] = [false, true];
    player.src = `/videos/${video}`;
  }
  seekPlayer(player, start);
}

function momentItem(moment, label) {
  const { video, start, end, score, text = '' } = moment;
  const button = element(
    'button',
    [
      `${label} `,
      element('bdi', names.get(video) ?? 'A removed video'),
      `, ${start.toFixed(1)} to ${end.toFixed(1)} s, score ${score.toFixed(2)}`,
      element('span', text, { className: 'said', dir: 'auto' }),
    ],
    { className: 'moment' },
  );
  button.onclick = () => {
    show(moment, button);
    player.play().catch(() => {}); // A file that cannot be played fires `error`.
  };
  const item = element('li', button);
  item.dataset.video = video;
  return item;
}

/** In place of any search that is under way. */
async function search(earlierNotes = []) {
  searching.abort();
  searching = new AbortController();
  const [{ signal }, sentence] = [searching, query.value];
  say('Searching…');
  moments.replaceChildren();
  const [found] = await Promise.all([
    ask(`/moments?${new URLSearchParams({ query: sentence })}`, { signal }),
    showLibrary(),
  ]);
  if (signal.aborted) return;
  if (found.error) return sayFailure(found, () => search());
  if (names.size === 0) return say('Add a video first.');
  const [best] = found.moments;
  say(`${best ? 'Found' : 'Nowhere'}: ${sentence}`, { notes: [...earlierNotes, ...found.warnings] });
  moments.append(...found.moments.map((moment, at) => momentItem(moment, `#${at + 1}:`)));
  if (found.closest) moments.append(momentItem(found.closest, 'Closest:'));
  if (best) show(best, moments.querySelector('button'));
}

async function upload(files) {
  const [notes, failures] = [[], []];
  for (const [at, body] of files.entries()) {
    say(
      `Reading ${body.name}, ${at + 1} of ${files.length}… The first video also waits for the server to download its models.`,
    );
    const answer = await ask(`/videos?${new URLSearchParams({ name: body.name })}`, { method: 'PUT', body });
    notes.push(...(answer.warnings ?? []).map((warning) => `${body.name}: ${warning}`));
    if (answer.error) failures.push({ ...answer, body, error: `${body.name}: ${answer.error}` });
    else await showLibrary();
  }
  if (failures.length > 0) {
    const [first, ...others] = failures.map(({ error }) => error);
    const passing = failures.filter(({ mayPass }) => mayPass).map(({ body }) => body);
    sayFailure({ error: first, warnings: [...others, ...notes], mayPass: passing.length > 0 }, () => enqueue(passing));
  } else if (query.value.trim()) await search(notes);
  else say(files.length === 1 ? `${files[0].name} is ready.` : `${files.length} videos are ready.`, { notes });
}

function enqueue(files) {
  uploading = uploading.then(() => upload(files));
}

file.onchange = () => {
  if (file.files.length > 0) enqueue([...file.files]);
  file.value = ''; // So that the same file can be chosen again.
};

// A browser that lacks the picture's codec plays only the sound.
player.onloadedmetadata = player.onerror = () => {
  player.hidden = Boolean(player.error) || player.videoWidth === 0;
  unplayable.hidden = !player.hidden;
};

form.onsubmit = (event) => {
  event.preventDefault();
  search();
};

showLibrary();
