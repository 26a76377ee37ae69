import { once } from "node:events";
import { open, readFile, rm, stat, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseProblem } from "../problem";
import { type Cluster, openCluster, SERVER_IDENTITY, seenByServer, USER } from "./cluster";
import { type Lease, takeLease } from "./lease";

const HOST = "127.0.0.1";
const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 20_000;
/** The remains of a killed server refuse a new one for a moment. */
const MAX_LAUNCHES = 12;
const MAX_LOG_BYTES = 5_000_000;

const SETTINGS = {
  listen_addresses: HOST,
  unix_socket_directories: "",
  timezone: "UTC",
  max_connections: 100,
  // The system's file cache does the rest, and no helper process runs that one small server can do without.
  shared_buffers: "16MB",
  io_method: "sync",
  max_logical_replication_workers: 0,
  max_wal_senders: 0,
  wal_level: "minimal",
  max_wal_size: "256MB",
  jit: "off",
  // The log holds the server's own troubles, never a statement or a row.
  log_min_messages: "fatal",
  log_min_error_statement: "panic",
  log_checkpoints: "off",
};

export interface EmbeddedPostgres {
  url: string;
  /** Stops using it. The last user to leave waits for it to go down. */
  leave(): Promise<void>;
}

const readIfPresent = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");
const lockFileOf = (cluster: Cluster): string => join(cluster.data, "postmaster.pid");

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** After a reboot, and in every new container, the id in a lock file may have passed to another program. */
async function isAnotherProgram(pid: number): Promise<boolean> {
  const name = await readIfPresent(`/proc/${pid}/comm`);
  return name !== "" && name !== "postgres\n";
}

/** Postgres's lock file holds its process id, its port and its state on lines 1, 4 and 8. */
async function runningServer(cluster: Cluster): Promise<{ port: number; ready: boolean } | undefined> {
  const lines = (await readIfPresent(lockFileOf(cluster))).split("\n");
  const pid = Number(lines[0]);
  if (!(pid > 0 && isAlive(pid))) return undefined;
  // Postgres would take such a file for a running server's and refuse to start.
  if (await isAnotherProgram(pid)) return rm(lockFileOf(cluster), { force: true }).then(() => undefined);
  return { port: Number(lines[3]), ready: lines[7]?.trim() === "ready" };
}

/** The wanted port if it is free, otherwise any that is. */
async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, HOST);
  try {
    await once(probe, "listening");
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort(0);
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function launch(cluster: Cluster, lease: Lease, port: number): Promise<{ ended: boolean }> {
  const logPath = join(cluster.folder, "postgres.log");
  const isFull = ((await stat(logPath).catch(() => undefined))?.size ?? 0) > MAX_LOG_BYTES;
  const logFile = await open(logPath, isFull ? "w" : "a");
  const settings = Object.entries({ ...SETTINGS, port }).map(([name, value]) => `--${name}=${value}`);
  const command = [join(cluster.binaries, "postgres"), "-D", seenByServer(cluster.data), ...settings];
  const options = { ...SERVER_IDENTITY, cwd: cluster.data, env: { LC_ALL: "C" } as unknown as NodeJS.ProcessEnv };
  const attempt = { ended: false };
  const end = (): void => {
    attempt.ended = true;
  };
  lease.spawnServer(command, options, logFile.fd).on("exit", end).on("error", end).unref();
  await logFile.close();
  return attempt;
}

async function failureToStart(cluster: Cluster): Promise<DatabaseProblem> {
  const logPath = join(cluster.folder, "postgres.log");
  const reason = [...(await readIfPresent(logPath)).matchAll(/(?:FATAL|PANIC): +(.*)/g)].at(-1)?.[1];
  return new DatabaseProblem(`The built-in Postgres did not start (${reason ?? "no reason given"}): see ${logPath}.`);
}

/** Any number of processes may do this at once: Postgres's lock file lets one server win, and all of them find it. */
async function bringUp(cluster: Cluster, lease: Lease, choosePort: () => Promise<number>): Promise<number> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  let attempt = { ended: true };
  for (let launches = 0; performance.now() < deadline; await sleep(20)) {
    const server = await runningServer(cluster);
    if (server?.ready) return server.port;
    if (server || !attempt.ended) continue;
    if (launches === MAX_LAUNCHES) break;
    await sleep(25 * launches++);
    attempt = await launch(cluster, lease, await choosePort());
  }
  throw await failureToStart(cluster);
}

/** Starts the Postgres under `home`, or joins it. It stays up, and is started again if it dies, until the last user goes. */
export async function joinEmbeddedPostgres(
  home: string,
  onTrouble: (message: string) => void,
): Promise<EmbeddedPostgres> {
  const cluster = await openCluster(home);
  const lease = takeLease(cluster.folder);
  // The port is kept, because other users may still hold the address of a server that has just died.
  const portFile = join(cluster.folder, "port");
  const port = await bringUp(cluster, lease, async () => freePort(Number(await readIfPresent(portFile))));
  if ((await readIfPresent(portFile)) !== String(port)) await writeFile(portFile, String(port));

  const leaving = new AbortController();
  const keeping = (async (): Promise<void> => {
    while (await sleep(500, true, { signal: leaving.signal, ref: false }).catch(() => false)) {
      if (await runningServer(cluster)) continue;
      onTrouble("Postgres stopped; starting it again.");
      await bringUp(cluster, lease, async () => port).catch((error: Error) => onTrouble(error.message));
    }
  })();

  return {
    url: `postgres://${USER}:${cluster.password}@${HOST}:${port}/postgres`,
    async leave(): Promise<void> {
      leaving.abort();
      await keeping;
      if (!lease.release()) return;
      const deadline = performance.now() + STOP_TIMEOUT_MS;
      while ((await runningServer(cluster)) && performance.now() < deadline) await sleep(10);
    },
  };
}
