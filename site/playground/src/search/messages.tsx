import type { ComponentChildren } from 'preact';

/** The library also speaks to users of the command and to programmers. This is what a visitor can do in their place. */
const REWORDINGS: readonly [RegExp, string][] = [
  [
    /Check the network, and that the server allows this page's origin \(CORS\)\./,
    'Check that you are online, and that no firewall or extension blocks that address.',
  ],
  [
    /has no such model, or it is private (\(status \d+\))\..*give their URL\./,
    'refused the request $1. Check that no firewall blocks that address.',
  ],
  [/Put a transcript beside the video/, 'Choose a file of subtitles'],
  [/, or index it on a server/, ''],
  [/Ask in English, or .*?\.(?= If it is English)/, 'Ask in English.'],
  [/ If (it is|they are) English, add --[\w-]+ en\./, ''],
  [/ The video has subtitles, and --no-frames .*? alone\./, ''],
];

const reworded = (message: string): string =>
  REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), message).replace(/^th(?=e |ere |is )/, 'Th');

/** All that was left out of a search, or was flawed. */
export function Warnings({ messages }: { messages: readonly string[] }) {
  return (
    <ul class="warnings" aria-label="Warnings" aria-live="polite">
      {[...new Set(messages)].map((message) => (
        <li key={message}>{reworded(message)}</li>
      ))}
    </ul>
  );
}

interface FailureProps {
  readonly message: string;
  /** Buttons for what can be done about it. */
  readonly children?: ComponentChildren;
}

export function Failure({ message, children }: FailureProps) {
  return (
    <div class="notice failure">
      <p role="alert">{reworded(message)}</p>
      {children}
    </div>
  );
}
