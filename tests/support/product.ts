// Drives the built product, as a user would. `npm run build` first; `npm test` does that itself.
import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export interface CliOptions extends Pick<SpawnOptions, "uid" | "gid" | "detached"> {
  /** Added to this test file's clean environment, whose FLOOR_HOME is the file's own. */
  env?: Record<string, string>;
  /** By default an empty folder, so that no .env is read. */
  cwd?: string;
  program?: string;
}

/** A new empty folder, removed when the test run ends. */
export const scratchFolder = () => mkdtempSync(join(dirname(process.env.FLOOR_HOME!), "scratch-"));

export function spawnCli(args: string[], { env, cwd = scratchFolder(), program, ...rest }: CliOptions = {}) {
  const child = spawn(process.execPath, [program ?? resolve("dist/cli.js"), ...args], {
    ...rest,
    cwd,
    env: { ...process.env, NODE_ENV: "production", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const killWithTests = () => child.kill("SIGKILL");
  process.once("exit", killWithTests);
  const ended = once(child, "close").then(([code]) => {
    process.off("exit", killWithTests);
    return { code: code as number | null, ...output };
  });
  return { child, output, ended };
}

export const runCli = (args: string[], options?: CliOptions) => spawnCli(args, options).ended;

/** The address of the built-in Postgres under a data folder. */
function embeddedUrl(home: string) {
  const [password, port] = ["password", "port"].map((name) => readFileSync(join(home, "database", name), "utf8"));
  return `postgres://floor:${password}@127.0.0.1:${port}/postgres`;
}

/** Runs `start` on a free port, with a new data folder unless `env` names one. */
export async function startProduct({ args = [], ...options }: CliOptions & { args?: string[] } = {}) {
  const home = options.env?.FLOOR_HOME ?? scratchFolder();
  const env = { ...options.env, FLOOR_HOME: home };
  const cli = spawnCli(["start", "--json", "--port", "0", ...args], { ...options, env });
  await Promise.race([once(cli.child.stdout, "data"), cli.ended]);
  if (!cli.output.stdout) throw new Error(`The product did not start:\n${cli.output.stderr}`);
  const { url, signInUrl }: { url: string; signInUrl: string } = JSON.parse(cli.output.stdout);
  const token = new URL(signInUrl).searchParams.get("token")!;
  return {
    ...cli,
    url,
    signInUrl,
    token,
    home,
    databaseUrl: options.env?.DATABASE_URL ?? embeddedUrl(home),
    /** A request as the admin. */
    api: (path: string, init: RequestInit = {}) =>
      fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } }),
    stop() {
      cli.child.kill();
      return cli.ended;
    },
  };
}

/** For tests that do not watch the demo, which would take a core from them. */
export async function startWithoutDemo(options?: Parameters<typeof startProduct>[0]) {
  const product = await startProduct(options);
  await product.api("/api/floors/demo/stop", { method: "POST" });
  return product;
}

export type Product = Awaited<ReturnType<typeof startProduct>>;
