import { statSync } from "node:fs";
import { resolve } from "node:path";
import { backUp, backupName } from "@/lib/upkeep/backup";
import { withDatabase } from "../database";
import { accept, type OutputOptions, print } from "../output";

export async function run(path: string, options: OutputOptions): Promise<void> {
  const isFolder = /[/\\]$/.test(path) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(path, isFolder ? backupName(new Date()) : "");
  const backup = accept(await withDatabase((url) => backUp(url, file)));
  print(options, backup, `Wrote ${backup.rows} rows to ${file} (${(backup.bytes / 1e6).toFixed(1)} MB).`);
}
