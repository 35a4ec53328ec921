// The theme, Copy, the sidebar and the outline. It runs before the page is drawn, so a chosen theme never flashes.
{
  const root = document.documentElement;

  /** A browser may deny storage. The choice then lasts for this page. */
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }

  function switchTheme() {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    root.dataset.theme = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
    withStorage((storage) => storage.setItem('vtg-theme', root.dataset.theme));
  }

  async function copy(button) {
    const code = button.closest('.code').querySelector('code');
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = 'Copied';
    } catch {
      // A page that is not secure has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = 'Selected';
    }
    setTimeout(() => {
      button.textContent = 'Copy';
    }, 2000);
  }

  /** Marks the last section that has reached the top of the screen, in each list of sections. */
  function markSection() {
    const headings = [...document.querySelectorAll('main :is(h2, h3)[id]')];
    const current = headings.findLast((heading) => heading.getBoundingClientRect().top < 120);
    for (const link of document.querySelectorAll('.sections a'))
      link.ariaCurrent = link.getAttribute('href') === `#${current?.id}` ? 'location' : null;
  }

  function showCurrentPage() {
    const sidebar = document.getElementById('sidebar');
    const top = sidebar.querySelector('[aria-current="page"]')?.offsetTop ?? 0;
    if (top > sidebar.clientHeight - 200) sidebar.scrollTop = top - sidebar.clientHeight / 3;
  }

  root.dataset.theme = withStorage((storage) => storage.getItem('vtg-theme')) ?? '';

  document.addEventListener('click', ({ target }) => {
    if (target.closest('button.theme')) switchTheme();
    if (target.matches('button.copy')) copy(target);
    if (target.closest('.sections a')) target.closest(':popover-open')?.hidePopover();
  });

  document.addEventListener('scroll', markSection, { passive: true });
  document.addEventListener('DOMContentLoaded', () => {
    showCurrentPage();
    document.getElementById('sidebar').addEventListener('toggle', showCurrentPage);
  });
}
