/** Plays a moment from its card or its mark, one at a time. */
export const SCRIPT = `
for (const card of document.querySelectorAll('.moment:has(video)')) {
  const video = card.querySelector('video');
  const mark = document.querySelector('.mark[href="#' + card.id + '"]');
  const play = () => {
    video.controls = true;
    card.querySelector('.play').hidden = true;
    video.focus({ preventScroll: true });
    // A pause before the first frame rejects this. A clip that is broken fires 'error'.
    video.play().catch(() => {});
  };
  card.addEventListener('click', ({ target }) => {
    // The video has its own controls, and a click that selects words is not meant to play.
    if (target.matches('.play') || (target !== video && getSelection().isCollapsed)) play();
  });
  mark.addEventListener('click', (event) => {
    event.preventDefault();
    video.currentTime = 0;
    play();
    video.scrollIntoView({ block: 'nearest' });
  });
  const showState = () => {
    for (const element of [card, mark]) element.classList.toggle('playing', !video.paused && !video.error);
  };
  video.addEventListener('play', () => {
    for (const other of document.querySelectorAll('video')) if (other !== video) other.pause();
    showState();
  });
  video.addEventListener('pause', showState);
  video.addEventListener('error', () => {
    card.querySelector('.failure').hidden = false;
    showState();
  });
}
`;

/** The SHA-256 of `SCRIPT`, by which the page's policy lets it run, and nothing else. A test keeps the two in step. */
export const SCRIPT_HASH = 'sha256-sTv/GPYmtsJPNk0o8uJHBkE1+vFsFDHUVRxDE8p1UtU=';
