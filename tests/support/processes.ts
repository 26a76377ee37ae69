import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Every live process, with its resident memory in megabytes. */
function listProcesses() {
  return execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,rss=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => !fields[3]!.startsWith("Z"))
    .map(([pid, parent, rss, , ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      megabytes: Number(rss) / 1024,
      command: args.join(" "),
    }));
}

/** A process and all that descend from it. */
export function processTree(root: number) {
  const all = listProcesses();
  const tree = all.filter(({ pid }) => pid === root);
  for (const member of tree) tree.push(...all.filter(({ parent }) => parent === member.pid));
  return tree;
}

export const survivorsOf = (tree: { pid: number }[]) =>
  listProcesses().filter(({ pid }) => tree.some((member) => member.pid === pid));

/** The worker or the web server under a running `start`. */
export const childPid = (root: number, name: "worker" | "web") =>
  processTree(root).find(({ command }) => command.includes(`dist/${name}.js`))?.pid;

export const postgresPid = (home: string) =>
  Number.parseInt(readFileSync(join(home, "database/data/postmaster.pid"), "utf8"), 10);
