// Every process that uses the server holds a named pipe open. The kernel closes it however the process ends,
// so the reader sees the end of the pipe exactly when the last user has gone.
import { type ChildProcess, execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { closeSync, constants, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";

/** A shell costs a megabyte where Node would cost forty. The signal repeats because a server just born ignores it. */
const WATCHDOG = `exec 3<&0
"$@" 3<&- & server=$!
(read -r _ <&3; trap '' TERM; while kill -INT $server 2>/dev/null; do sleep 0.01; done) & watcher=$!
wait $server
kill $watcher 2>/dev/null
wait`;

export interface Lease {
  /** Runs a server that lives until the last lease ends. */
  spawnServer(command: string[], options: SpawnOptions, logFile: number): ChildProcess;
  /** True if no other process holds a lease. */
  release(): boolean;
}

/** Windows has no such pipe. There a server ends with the process that started it, and another user starts the next. */
function processLease(): Lease {
  let server: ChildProcess | undefined;
  return {
    spawnServer([program = "", ...args], options, logFile): ChildProcess {
      server = spawn(program, args, { ...options, stdio: ["ignore", logFile, logFile] });
      return server;
    },
    release: (): boolean => server?.kill() ?? false,
  };
}

function hasWriters(pipe: string): boolean {
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return readSync(reader, Buffer.alloc(1)) > 0;
  } catch {
    return true; // EAGAIN: nothing to read yet, but someone could still write.
  } finally {
    closeSync(reader);
  }
}

export function takeLease(folder: string): Lease {
  if (process.platform === "win32") return processLease();
  const pipe = join(folder, "lease");
  try {
    if (!existsSync(pipe)) execFileSync("mkfifo", ["-m", "600", pipe], { stdio: "pipe" });
  } catch (error) {
    if (!existsSync(pipe)) throw error;
  }
  const held = openSync(pipe, "r+");
  return {
    spawnServer(command, options, logFile): ChildProcess {
      const reader = openSync(pipe, "r");
      const stdio = [reader, logFile, logFile];
      const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...command], { ...options, detached: true, stdio });
      closeSync(reader);
      return watchdog;
    },
    release(): boolean {
      closeSync(held);
      return !hasWriters(pipe);
    },
  };
}
