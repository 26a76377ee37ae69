import { Readable } from "node:stream";
import { download } from "@/app/_http/download";
import { route } from "@/app/_http/route";
import { filesOf } from "@/lib/desks/quant/files";
import { findProject } from "@/lib/desks/quant/projects";
import { refuse } from "@/lib/domain/result";

export const GET = route({}, async ({ param }) => {
  const project = await findProject(param("id"));
  if (!project.ok) return project;
  const name = param("name");
  const text = filesOf(project.value).get(name);
  if (!text) return refuse("not_found", "This run has no such file; its page lists those that it has.");
  // As plain text, no script tag can run it.
  return download({ name, type: "text/plain; charset=utf-8", text: Readable.from([text]) });
});
