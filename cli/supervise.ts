import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { type Result, refuse } from "@/lib/domain/result";
import { packagePath } from "@/lib/system/paths";
import { tell } from "./output";

const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 10_000;
/** A process that lived this long was not failing at start, and comes back at once. */
const HEALTHY_MS = 3000;
const STOP_TIMEOUT_MS = 10_000;

/** V8 would let each heap grow to several times what is live in it. The worker trades less speed for size. */
const HEAP_FLAGS = {
  worker: ["--max-semi-space-size=4", "--heap-growing-percent=30"],
  web: ["--max-semi-space-size=2", "--heap-growing-percent=10"],
};
const SHARED_FLAGS = [
  // Optimising Prisma's query compiler costs more memory than it is worth.
  "--wasm-tiering-budget=100000000",
  // On a small machine, four threads of compiling and collecting keep Postgres waiting.
  "--v8-pool-size=1",
];

export interface ChildPlan {
  /** dist/NAME.js */
  name: "worker" | "web";
  env: NodeJS.ProcessEnv;
  args: string[];
  /** For what must not be done again at each restart. */
  firstArgs?: string[];
}

export interface Supervised {
  /** What the process said when it first came up. */
  ready: Promise<Result<void>>;
  restart(): void;
  stop(): Promise<void>;
}

/** Runs a process of the product, and again whenever it dies. It ends by itself when this process does. */
export function supervise({ name, env, args, firstArgs = [] }: ChildPlan): Supervised {
  let child: ChildProcess;
  let relaunch: NodeJS.Timeout | undefined;
  let delay = FIRST_DELAY_MS;
  let state: "starting" | "up" | "stopping" = "starting";

  function launch(extraArgs: string[]): void {
    const bornAt = performance.now();
    const execArgv = [...HEAP_FLAGS[name], ...SHARED_FLAGS];
    child = fork(packagePath(`dist/${name}.js`), [...args, ...extraArgs], { env, execArgv, stdio: [0, 2, 2, "ipc"] });
    child.on("message", (result: Result<void>) => state === "up" && !result.ok && tell(result.refusal.message));
    child.on("exit", (code, signal) => {
      if (state !== "up") return;
      delay = performance.now() - bornAt > HEALTHY_MS ? FIRST_DELAY_MS : Math.min(delay * 2, MAX_DELAY_MS);
      tell(`The ${name} process ended (${signal ?? `exit code ${code}`}); starting it again.`);
      relaunch = setTimeout(launch, delay, []);
    });
  }

  launch(firstArgs);
  const ready = new Promise<Result<void>>((resolve) => {
    child.once("message", (result: Result<void>) => {
      if (result.ok && state === "starting") state = "up";
      resolve(result);
    });
    child.once("close", () => resolve(refuse("crashed", `The ${name} process ended while starting: see above.`)));
  });

  return {
    ready,
    restart(): void {
      if (state === "up") child.kill();
    },
    async stop(): Promise<void> {
      state = "stopping";
      clearTimeout(relaunch);
      if (!child.kill()) return;
      const force = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
      await once(child, "exit");
      clearTimeout(force);
    },
  };
}
