import { type Project, passedAttempt } from "./projects";
import { designText } from "./spec";

/** A project's files so far, by name. rule.js, which the tests import, is the version that passed. */
export function filesOf(project: Project): Map<string, string> {
  const { design, tests, review, attempts, page } = project;
  const files: [string, string | null | undefined][] = [
    ["design.md", design && designText(design)],
    ["rule.test.js", tests],
    ["first.test.js", review?.firstTests],
    ["rule.js", passedAttempt(project)?.code],
    ...attempts.map(({ number, code }): [string, string] => [`attempt-${number}.js`, code]),
    ["page.json", page && JSON.stringify(page, null, 2)],
  ];
  return new Map(files.flatMap(([name, text]) => (text ? [[name, `${text}\n`]] : [])));
}
