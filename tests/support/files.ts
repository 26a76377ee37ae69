import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./product";

/** A new folder that holds these files. */
export function folderOf(files: Record<string, string | Buffer>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export const fileOf = (name: string, content: string | Buffer) => join(folderOf({ [name]: content }), name);

export const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
