import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { median, sum } from "simple-statistics";
import { processTree } from "../support/processes";
import type { Product } from "../support/product";
import { report } from "./harness";

const SAMPLES = 15;

export const emptyNode = (script = "") => execFileSync(process.execPath, ["-p", script], { encoding: "utf8" });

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
}
