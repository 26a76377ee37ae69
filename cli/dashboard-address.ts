import { once } from "node:events";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, isIPv6 } from "node:net";
import { join } from "node:path";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { floorHome } from "@/lib/system/paths";

/** How long a start may go without answering on its port and still count as running. */
const STARTING_MS = 30_000;

export interface Address {
  host: string;
  port: number;
}

function reachableHost(host: string): string {
  return host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
}

export function urlOf({ host, port }: Address): string {
  const name = reachableHost(host);
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

/** Checks that the dashboard could listen there. Port 0 picks a free one. */
export async function freeAddress(host: string, port: string): Promise<Result<Address>> {
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    return refuse("bad_port", `"${port}" is not a port: give --port or PORT a whole number up to 65535.`);
  }
  const probe = createServer().listen(Number(port), host);
  try {
    await once(probe, "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") {
      return refuse("busy_port", `Port ${port} is in use by another program: stop it, or choose another with --port.`);
    }
    if (code === "EACCES") return refuse("bad_port", `This user may not open port ${port}: choose one above 1023.`);
    return refuse("bad_host", `"${host}" is not an address of this machine: try --host 127.0.0.1 or --host 0.0.0.0.`);
  }
  const address = { host, port: (probe.address() as AddressInfo).port };
  await once(probe.close(), "close");
  return ok(address);
}

const claimFile = (): string => join(floorHome(), "dashboard.json");

/** Refuses if `start` is running on this data folder. A claim left by a killed one is cleared. */
export async function checkNotRunning(remedy = "use that one, or stop it first"): Promise<Result<void>> {
  try {
    const claim: Address & { pid: number } = JSON.parse(readFileSync(claimFile(), "utf8"));
    process.kill(claim.pid, 0);
    // Process ids are reused, above all in containers, so an old claim must also answer.
    if (Date.now() - statSync(claimFile()).mtimeMs > STARTING_MS || claim.pid === process.pid) {
      const socket = connect(claim.port, reachableHost(claim.host));
      await once(socket, "connect").finally(() => socket.destroy());
    }
    return refuse(
      "already_running",
      `Trading Floor is already running at ${urlOf(claim)} (process ${claim.pid}): ${remedy}.`,
    );
  } catch {
    return ok(rmSync(claimFile(), { force: true }));
  }
}

/** Marks the data folder as in use until this process ends. */
export async function claimHome(address: Address): Promise<Result<void>> {
  try {
    writeFileSync(claimFile(), JSON.stringify({ ...address, pid: process.pid }), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const idle = await checkNotRunning();
    return idle.ok ? claimHome(address) : idle;
  }
  process.on("exit", () => rmSync(claimFile(), { force: true }));
  return ok(undefined);
}
