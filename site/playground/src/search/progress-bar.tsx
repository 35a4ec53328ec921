import { useEffect, useState } from 'preact/hooks';
import type { Progress } from './worker/main.js';

/** A wait of this many milliseconds with no progress is remarked on. */
const PATIENCE = 10_000;

const READ = { speech: 'seconds of sound', frames: 'pictures', words: 'words' };

function caption({ done, total, ...rest }: Progress): string {
  if ('reads' in rest) return `Reading the ${READ[rest.reads]}: ${done} of ${total}`;
  return `Downloading ${rest.model.split('@')[0]}: ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
}

interface ProgressBarProps {
  /** What is going on while there is nothing to count. */
  readonly label: string;
  readonly progress?: Progress;
  onCancel?(): void;
}

export function ProgressBar({ label, progress, onCancel }: ProgressBarProps) {
  const counted = progress && progress.done < progress.total ? progress : undefined;
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    setSlow(false);
    const timer = setTimeout(setSlow, PATIENCE, true);
    return () => clearTimeout(timer);
  }, [progress]);

  return (
    <div class="notice">
      <label>
        {counted ? caption(counted) : label}
        <progress key={Boolean(counted)} {...(counted && { value: counted.done, max: counted.total })} />
        {isSlow && <span class="note">Still waiting. A download that stays silent is given up after a minute.</span>}
      </label>
      {onCancel && (
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </div>
  );
}
