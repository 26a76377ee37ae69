import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { joinEmbeddedPostgres } from "@/lib/db/embedded/server";
import { withSession } from "@/lib/db/session";
import { postgresPid, processTree, survivorsOf } from "@/tests/support/processes";
import { scratchFolder } from "@/tests/support/product";

const home = join(scratchFolder(), "a folder", "of mine");
const joinServer = () => joinEmbeddedPostgres(home, () => {});
const ask = (url, sql) => withSession(url, async (client) => (await client.query(sql)).rows);
const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

async function anotherProcessJoins() {
  const script = `import { joinEmbeddedPostgres } from "./lib/db/embedded/server.ts";
    await joinEmbeddedPostgres(process.argv[1], () => {}); console.log("up"); process.stdin.resume();`;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, home]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

test("users that arrive together on a new folder share one server, which ends with the last of them", async () => {
  const [first, second, last] = await Promise.all([joinServer(), joinServer(), joinServer()]);
  expect([second.url, last.url]).toEqual([first.url, first.url]);
  const tree = processTree(postgresPid(home));
  await first.leave();
  await second.leave();
  expect(await ask(last.url, "SHOW server_encoding")).toEqual([{ server_encoding: "UTF8" }]);
  await last.leave();
  await eventually(() => expect(survivorsOf(tree)).toEqual([]));
});

test("it listens on loopback only and wants its password", async () => {
  const server = await joinServer();
  onTestFinished(server.leave);
  expect(await ask(server.url, "SHOW listen_addresses")).toEqual([{ listen_addresses: "127.0.0.1" }]);
  await expect(ask(server.url.replace(/:\w+@/, ":guess@"), "SELECT 1")).rejects.toThrow("authentication failed");
});

test("it outlives the killed process that started it while another still uses it", async () => {
  const starter = await anotherProcessJoins();
  const server = await joinServer();
  onTestFinished(server.leave);
  const pid = postgresPid(home);
  starter.kill("SIGKILL");
  await once(starter, "exit");
  await ask(server.url, "SELECT pg_sleep(0.2)");
  expect(postgresPid(home)).toBe(pid);
});

test("it ends when its last user is killed", async () => {
  const user = await anotherProcessJoins();
  const tree = processTree(user.pid!);
  expect(tree.map(({ pid }) => pid)).toContain(postgresPid(home));
  user.kill("SIGKILL");
  await eventually(() => expect(survivorsOf(tree)).toEqual([]));
});

test("after kill -9 it comes back at the same address with what was committed", async () => {
  const server = await joinServer();
  onTestFinished(server.leave);
  await ask(server.url, "CREATE TABLE kept AS SELECT 7 AS n");
  const killed = postgresPid(home);
  process.kill(killed, "SIGKILL");
  await eventually(async () => expect(await ask(server.url, "SELECT n FROM kept")).toEqual([{ n: 7 }]));
  expect(postgresPid(home)).not.toBe(killed);
});

test("it moves when another program has taken its port", async () => {
  const port = readFileSync(join(home, "database/port"), "utf8");
  const squatter = createServer().listen(Number(port), "127.0.0.1");
  onTestFinished(() => void squatter.close());
  const server = await joinServer();
  onTestFinished(server.leave);
  expect(new URL(server.url).port).not.toBe(port);
});

test("a lock file left by a power cut is no obstacle when its process id has been reused", async () => {
  const server = await joinServer();
  const lockFile = join(home, "database/data/postmaster.pid");
  const lock = readFileSync(lockFile, "utf8");
  await server.leave();
  writeFileSync(lockFile, lock.replace(/^\d+/, String(process.pid)));
  const again = await joinServer();
  onTestFinished(again.leave);
  expect(await ask(again.url, "SELECT 1 AS n")).toEqual([{ n: 1 }]);
});

test("data of another Postgres version is refused with the server's reason", async () => {
  writeFileSync(join(home, "database/data/PG_VERSION"), "12\n");
  await expect(joinServer()).rejects.toThrow("database files are incompatible");
});
