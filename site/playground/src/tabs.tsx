import type { FunctionComponent } from 'preact';
import { useState } from 'preact/hooks';

interface Tab {
  /** Also the address's fragment that opens it. */
  readonly id: string;
  readonly title: string;
  readonly Panel: FunctionComponent;
}

/** A panel starts when it is first shown, and keeps its state while it is hidden. */
export function Tabs({ tabs }: { tabs: readonly Tab[] }) {
  const [visited, setVisited] = useState([tabs.find(({ id }) => location.hash === `#${id}`) ?? tabs[0]]);
  const [current] = visited;

  function show(tab: Tab): void {
    if (tab !== current) for (const player of document.querySelectorAll('video')) player.pause();
    setVisited([tab, ...visited.filter((other) => other !== tab)]);
    history.replaceState(null, '', `#${tab.id}`);
    document.getElementById(`${tab.id}-tab`)?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = tabs.indexOf(current);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(tabs[(to + tabs.length) % tabs.length]);
  }

  return (
    <>
      <div role="tablist" aria-label="Playground" onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab.id}
            type="button"
            role="tab"
            id={`${tab.id}-tab`}
            aria-controls={`${tab.id}-panel`}
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => show(tab)}
          >
            {tab.title}
          </button>
        ))}
      </div>
      {tabs.map((tab) => (
        <div
          key={tab.id}
          role="tabpanel"
          id={`${tab.id}-panel`}
          aria-labelledby={`${tab.id}-tab`}
          hidden={tab !== current}
        >
          {visited.includes(tab) && <tab.Panel />}
        </div>
      ))}
    </>
  );
}
