// Prints the SQL that takes the schema of a commit (HEAD unless one is named) to the working tree's.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { sqlBetween } from "./schema-diff";

const FOLDER = "prisma/schema/";
const revision = process.argv[2] ?? "HEAD";
const git = (...args: string[]): string => execFileSync("git", args, { encoding: "utf8" });

const before = git("ls-tree", "--name-only", revision, FOLDER)
  .split("\n")
  .filter(Boolean)
  .map((path) => ({ path, content: git("show", `${revision}:${path}`) }));
const after = readdirSync(FOLDER).map((name) => ({
  path: FOLDER + name,
  content: readFileSync(FOLDER + name, "utf8"),
}));
process.stdout.write(await sqlBetween(before, after));
