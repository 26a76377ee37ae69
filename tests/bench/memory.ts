import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { median, sum } from "simple-statistics";
import { processTree } from "../support/processes";
import type { Product } from "../support/product";
import { report } from "./harness";

const SAMPLES = 15;

export const emptyNode = (script = "") => execFileSync(process.execPath, ["-p", script], { encoding: "utf8" });

/** Linux's proportional set size, in which a page that processes share counts once. */
const ownMegabytes = (pid: number) =>
  Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))![1]) / 1024;

/** The viewer follows the floor's stream and every two seconds loads its page, its scores and, if asked, its luck band. */
export async function reportMemory(when: string, product: Product, floor: string, withLuck = false) {
  const leaving = new AbortController();
  const stream = await product.api(`/api/floors/${floor}/events`, { signal: leaving.signal });
  const reading = stream.body!.pipeTo(new WritableStream()).catch(() => {});
  const sums: number[] = [];
  while (sums.length < SAMPLES) {
    for (const path of ["/", `/api/floors/${floor}/scores`, ...(withLuck ? [`/api/floors/${floor}/luck`] : [])])
      await (await product.api(path)).text();
    await sleep(2000);
    sums.push(sum(processTree(product.child.pid!).map(({ megabytes }) => megabytes)));
  }
  leaving.abort();
  await reading;
  const baseline = { name: "an empty Node process", value: Number(emptyNode("process.memoryUsage.rss() / 2 ** 20")) };
  const measure = `Summed RSS ${when}, with a viewer`;
  report({ measure, value: median(sums), unit: "MB", baseline, target: { atMost: 500 } });
  report({ measure: `${measure}: highest of ${SAMPLES}`, value: Math.max(...sums), unit: "MB", baseline });
  if (process.platform !== "linux") return;
  const value = sum(processTree(product.child.pid!).map(({ pid }) => ownMegabytes(pid)));
  report({ measure: `Summed PSS ${when}, with a viewer`, value, unit: "MB", baseline });
}
