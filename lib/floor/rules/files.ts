// For the command line alone: nothing that serves HTTP may read a path that it was sent.
import { dirname, parse, resolve } from "node:path";
import type { FloorSpec } from "@/lib/domain/floor-spec";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { isRuleFile } from "@/lib/domain/rule-name";
import { MAX_CODE_CHARS } from "@/lib/sandbox/limits";
import { readTextFile } from "@/lib/system/text";
import { saveRule } from "./store";

/** Saves the rules that `file` gives by path, and puts each one's name and version in its place. */
export async function saveRuleFiles(rules: string[], file: string): Promise<Result<string[]>> {
  const refs: string[] = [];
  for (const rule of rules) {
    if (!isRuleFile(rule)) {
      refs.push(rule);
      continue;
    }
    const path = resolve(dirname(file), rule.replaceAll("\\", "/"));
    const code = await readTextFile(path, 4 * MAX_CODE_CHARS);
    if (!code.ok) return code;
    const name =
      parse(path)
        .name.replace(/[^\w.-]+/g, "-")
        .replace(/^[_.-]+/, "")
        .slice(0, 50) || "rule";
    const saved = await saveRule({ name, code: code.value });
    if (!saved.ok) return refuse("invalid_file", `${path}: ${saved.refusal.message}`);
    refs.push(saved.value.ref);
  }
  return ok(refs);
}

export async function withRuleFiles(spec: FloorSpec, file: string): Promise<Result<FloorSpec>> {
  const refs = await saveRuleFiles(spec.traders?.map(({ rule = "" }) => rule) ?? [], file);
  if (!refs.ok) return refs;
  return ok({
    ...spec,
    traders: spec.traders?.map((trader, at) => ({ ...trader, rule: refs.value[at] || undefined })),
  });
}
