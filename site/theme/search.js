// The search dialog. MiniSearch and the pages' text are loaded when it first opens.
{
  const assets = new URL('.', document.currentScript.src);
  const dialog = document.querySelector('dialog.search');
  const [input, list, status] = ['input', '[role="listbox"]', '[role="status"]'].map((part) =>
    dialog.querySelector(part),
  );

  const MOST_RESULTS = 20;
  const EXCERPT = 150;
  /** A type of options repeats the page of its class. */
  const KIND_BOOSTS = { module: 1.5, guide: 1.5, class: 1.3, interface: 0.5, type: 0.6, method: 0.6, row: 0.8 };

  /** These only make a query into a question. */
  const FILLERS = /^(how|what|why|where|do|does|can|is|i|my|to|a|the)$/i;

  /** The words of a text, with the signs inside them: `R1@0.5`, `vtg/hero`, `min-score`. */
  const wordsOf = (text) => text.match(/[\p{L}\p{N}]+(?:[@./:_-][\p{L}\p{N}]+)*/gu) ?? [];
  const partsOf = (word) => word.split(/[@./:_-]|(?<=\p{Ll})(?=\p{Lu})/u);
  const termsOf = (text) => wordsOf(text).flatMap((word) => [...new Set([word, ...partsOf(word)])]);

  const load = (name) =>
    new Promise((onload, onerror) => {
      document.head.append(
        Object.assign(document.createElement('script'), { src: new URL(name, assets), onload, onerror }),
      );
    });

  async function buildIndex() {
    await Promise.all(['minisearch.js', 'search-records.js'].map(load));
    const index = new window.MiniSearch({ fields: ['title', 'aliases', 'text'], tokenize: termsOf });
    index.addAll(window.searchRecords.map((record, id) => ({ ...record, id })));
    return index;
  }

  /** The records that have every word. If none has, fillers are left out, and the rest are taken apart and may be misspelt. */
  function search(index, query) {
    function boostDocument(id) {
      const { title, kind, aliases = '', weight = 1 } = window.searchRecords[id];
      const isNamed = [title, ...aliases.split(' ')].some((name) => name.toLowerCase() === query.toLowerCase());
      const isExact = title === query && kind !== 'row';
      return weight * (KIND_BOOSTS[kind] ?? 1) * (isNamed ? 20 : 1) * (isExact ? 5 : 1);
    }
    const options = {
      combineWith: 'AND',
      prefix: (term) => term.length > 1,
      boost: { title: 4, aliases: 4 },
      boostDocument,
    };
    const exact = index.search(query, { ...options, tokenize: wordsOf });
    if (exact.length > 0) return exact;
    return index.search(query, {
      ...options,
      fuzzy: (term) => term.length > 3 && 0.2,
      tokenize: (text) =>
        wordsOf(text)
          .filter((word) => !FILLERS.test(word))
          .flatMap(partsOf),
    });
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  /** A stretch of the text around the first term, with the terms marked. */
  function excerpt(text, terms) {
    const longestFirst = terms.toSorted((a, b) => b.length - a.length);
    const pattern = new RegExp(`(${longestFirst.map((term) => term.replaceAll('.', '\\.')).join('|')})`, 'i');
    const start = text.lastIndexOf(' ', text.search(pattern) - EXCERPT / 3) + 1;
    const shown = `${start > 0 ? '… ' : ''}${text.slice(start, start + EXCERPT)}${start + EXCERPT < text.length ? '…' : ''}`;
    return shown.split(pattern).map((part, at) => (at % 2 ? element('mark', part) : part));
  }

  function resultOf({ id, terms }) {
    const { url, title, kind, context, text } = window.searchRecords[id];
    const where = { section: context, row: context, guide: kind, module: kind }[kind] ?? `${kind} in ${context}`;
    const result = element(
      'a',
      element('strong', title),
      element('small', where),
      element('span', ...excerpt(text, terms)),
    );
    result.setAttribute('role', 'option');
    return Object.assign(result, { id: `result-${id}`, href: new URL(`../${url}`, assets), tabIndex: -1 });
  }

  const selected = () => list.querySelector('[aria-selected="true"]');

  function select(result) {
    selected()?.removeAttribute('aria-selected');
    result?.setAttribute('aria-selected', 'true');
    result?.scrollIntoView({ block: 'nearest' });
    input.setAttribute('aria-activedescendant', result?.id ?? '');
  }

  let loading;

  async function update() {
    if (!loading) status.textContent = 'Loading…';
    loading ??= buildIndex();
    const index = await loading.catch(() => undefined);
    if (!index) {
      loading = undefined;
      status.textContent = 'The search could not be loaded. Check the connection, and type again.';
      return;
    }
    const query = input.value.trim();
    const results = search(index, query);
    list.replaceChildren(...results.slice(0, MOST_RESULTS).map(resultOf));
    list.hidden = results.length === 0;
    input.setAttribute('aria-expanded', String(results.length > 0));
    select(list.firstElementChild);
    if (results.length > 0) status.textContent = 'Enter opens the marked result, and the arrow keys choose another.';
    else
      status.textContent = query
        ? `Nothing matches “${query}”.`
        : 'Searches the guides, the commands and the reference.';
  }

  let updated;

  function open() {
    dialog.showModal();
    input.select();
    updated = update();
  }

  input.addEventListener('input', () => {
    updated = update();
  });
  input.addEventListener('keydown', async (event) => {
    if (event.isComposing || !['Enter', 'ArrowDown', 'ArrowUp'].includes(event.key)) return;
    event.preventDefault();
    await updated;
    if (event.key === 'Enter') selected()?.click();
    else if (event.key === 'ArrowDown') select(selected()?.nextElementSibling ?? list.firstElementChild);
    else select(selected()?.previousElementSibling ?? list.lastElementChild);
  });
  dialog.addEventListener('click', ({ target }) => {
    if (target === dialog || target.closest('a')) dialog.close();
  });
  document.querySelector('.open-search').addEventListener('click', open);
  document.addEventListener('keydown', (event) => {
    const isShortcut = event.key === '/' || (event.key === 'k' && (event.ctrlKey || event.metaKey));
    if (!isShortcut || dialog.open) return;
    event.preventDefault();
    open();
  });
}
