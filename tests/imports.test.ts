// What the linter's import rules cannot see for themselves.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import biome from "@/biome.json";

const folderOf = (path: string) => /^(?:lib|agents)\/[^/]+|^[^/]+/.exec(path)![0];

const files = ["lib", "agents", "components", "app", "cli"]
  .flatMap((top) => readdirSync(top, { recursive: true }).map((name) => `${top}/${name}`))
  .filter((file) => /\.tsx?$/.test(file) && !file.includes("/generated/"));

const imports = files.flatMap((file) =>
  Array.from(readFileSync(file, "utf8").matchAll(/^(?:import|export) (type )?[^;]*?from "(.+)";$/gm), (found) => ({
    file,
    typeOnly: found[1] !== undefined,
    target: found[2]!,
  })),
);

test("every folder has an import rule", () => {
  const ruled = biome.overrides.filter((one) => JSON.stringify(one).includes("noRestrictedImports"));
  const folders = new Set(files.map((file) => `${folderOf(file)}/**`));
  expect(ruled.flatMap(({ includes }) => includes).sort()).toEqual([...folders].sort());
});

test("no relative import slips past its folder's rule", () => {
  const relative = imports.filter(({ target }) => target.startsWith("."));
  expect(relative).not.toEqual([]);
  expect(relative.filter(({ file, target }) => folderOf(join(dirname(file), target)) !== folderOf(file))).toEqual([]);
});

test("components take only types from code that runs on the server", () => {
  const pure = /^@\/lib\/(domain\/|desks\/chat\/exhibit$|desks\/quant\/spec$)/;
  const values = imports.filter(
    ({ file, target, typeOnly }) => file.startsWith("components/") && target.startsWith("@/lib/") && !typeOnly,
  );
  expect(values).not.toEqual([]);
  expect(values.filter(({ target }) => !pure.test(target))).toEqual([]);
});
