import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';

/** Matches a tag: the machine, the process ID, the process's start time, and a random part. */
export const OWNER_TAG = '[0-9a-f]{12}-\\d+-\\d+-[0-9a-f]{8}';

/** `/proc` is Linux's alone, and may hide other users' processes. */
function fromProc(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Equal for two processes only if a process ID means the same to both, which it does not across containers. */
function machine(): string {
  const boot = fromProc(() => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'));
  const namespace = fromProc(() => readlinkSync('/proc/self/ns/pid'));
  return createHash('sha256').update(`${hostname()} ${boot} ${namespace}`).digest('hex').slice(0, 12);
}

/** Fields 3 and 22 of proc_pid_stat(5). The name before them may hold spaces and brackets. */
function statusOf(pid: number): { state: string; started: string } | undefined {
  const line = fromProc(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ');
  return fields && { state: fields[0], started: fields[19] };
}

let thisProcess: string | undefined;

/** A unique part for a file's name, from which another process can tell whether this one still runs. */
export function newOwnerTag(): string {
  thisProcess ??= `${machine()}-${process.pid}-${statusOf(process.pid)?.started ?? 0}`;
  return `${thisProcess}-${randomBytes(4).toString('hex')}`;
}

/** Whether the process that made a tag still runs. It is `unknown` on another machine, or if its ID may have been reused. */
export function ownerState(tag: string): 'alive' | 'dead' | 'unknown' {
  const [place, pid, started] = tag.split('-');
  if (place !== machine()) return 'unknown';
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return 'dead';
  }
  const status = statusOf(Number(pid));
  if (!status) return 'unknown';
  // A zombie has ended, and only waits for its parent to notice.
  return status.started === started && status.state !== 'Z' ? 'alive' : 'dead';
}
