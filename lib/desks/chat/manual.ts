import { readdir, readFile } from "node:fs/promises";
import { packagePath } from "@/lib/system/paths";

export interface ManualPage {
  /** Its file's name, less .md. */
  name: string;
  title: string;
  text: string;
}

export function manualPath(name: string): string {
  return `/desks/ask/docs/${name}`;
}

/** The README and docs/, as shipped with this version. */
export async function readManual(): Promise<ManualPage[]> {
  const docs = (await readdir(packagePath("docs"))).filter((file) => file.endsWith(".md")).sort();
  return Promise.all(
    ["README.md", ...docs.map((file) => `docs/${file}`)].map(async (path) => {
      const text = await readFile(packagePath(path), "utf8");
      const name = path.replace(/^docs\/|\.md$/g, "");
      return { name, title: /^# (.+)/m.exec(text)?.[1] ?? name, text };
    }),
  );
}
