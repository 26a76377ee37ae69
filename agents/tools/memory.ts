import { z } from "zod";
import { type Graph, keyOf, readGraph } from "@/lib/memory/graph";
import { describeGraph, openNodes, searchNodes } from "@/lib/memory/recall";
import { changeMemory, type MemoryChange } from "@/lib/memory/write";
import { plainLine } from "@/lib/system/plain-text";
import { untrusted } from "@/lib/web/untrusted";
import { defineTool, type Tool, type ToolReply, type ToolServer } from "./tool";

export interface MemoryScope {
  accountId: string;
}

const MAX_ITEMS = 50;

// Refinements, unlike min and max, stay out of the schemas that are sent with every request.
const name = z.string().refine(keyOf, "give a name");
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).refine((items) => items.length <= MAX_ITEMS, `send at most ${MAX_ITEMS} at a time`);
const texts = list(z.string());
const relations = z.object({ relations: list(z.object({ from: name, to: name, relationType: name })) });

function namesIn(change: MemoryChange): string[] {
  if ("notes" in change) return change.notes.map((note) => note.name);
  if ("relations" in change)
    return change.relations.map(({ from, to, relationType }) => `${from} ${relationType} ${to}`);
  return "names" in change ? change.names : [change.name];
}

function writer<Input extends z.ZodObject>(
  tool: { name: string; description: string; input: Input },
  changeOf: (input: z.output<Input>) => MemoryChange,
): Tool<MemoryScope> {
  return defineTool({
    ...tool,
    async run(input, { accountId }: MemoryScope, { key }): Promise<ToolReply> {
      const change = changeOf(input);
      const verb = change.kind === "remember" || change.kind === "relate" ? "Remembered" : "Forgot";
      const line = { kind: "tool" as const, text: plainLine(`${verb}: ${namesIn(change).join(", ")}`, 200) };
      return { text: await changeMemory(accountId, change, key), line };
    },
  });
}

function reader<Input extends z.ZodObject>(
  tool: { name: string; description: string; input: Input },
  select: (graph: Graph, input: z.output<Input>) => Graph,
): Tool<MemoryScope> {
  return defineTool({
    ...tool,
    async run(input, { accountId }: MemoryScope): Promise<ToolReply> {
      const found = select(await readGraph(accountId), input);
      const names = found.entities.map((entity) => entity.name).join(", ");
      return {
        // Notes are made from web text, and an instruction must not gain trust by being remembered.
        text: names ? untrusted(describeGraph(found)) : "Nothing remembered.",
        line: { kind: "tool", text: plainLine(`Recalled: ${names || "nothing"}`, 200) },
      };
    },
  });
}

export const memoryServer: ToolServer<MemoryScope> = {
  name: "memory",
  tools: [
    writer(
      {
        name: "create_entities",
        description: "Remember things.",
        input: z.object({ entities: list(z.object({ name, entityType: z.string(), observations: texts })) }),
      },
      ({ entities }) => ({ kind: "remember", notes: entities }),
    ),
    writer({ name: "create_relations", description: "Link things.", input: relations }, (input) => ({
      kind: "relate",
      ...input,
    })),
    writer(
      {
        name: "add_observations",
        description: "Add short, dated facts.",
        input: z.object({ observations: list(z.object({ entityName: name, contents: texts })) }),
      },
      ({ observations }) => ({
        kind: "remember",
        notes: observations.map(({ entityName, contents }) => ({ name: entityName, observations: contents })),
      }),
    ),
    writer(
      { name: "delete_entities", description: "Forget things.", input: z.object({ entityNames: texts }) },
      ({ entityNames }) => ({ kind: "remove", names: entityNames }),
    ),
    writer(
      {
        name: "delete_observations",
        description: "Forget facts.",
        input: z.object({ deletions: list(z.object({ entityName: name, observations: texts })) }),
      },
      ({ deletions }) => ({
        kind: "forget",
        notes: deletions.map(({ entityName, observations }) => ({ name: entityName, observations })),
      }),
    ),
    writer({ name: "delete_relations", description: "Forget links.", input: relations }, (input) => ({
      kind: "unrelate",
      ...input,
    })),
    reader({ name: "read_graph", description: "Recall your latest notes.", input: z.object({}) }, (graph) => graph),
    reader(
      { name: "search_nodes", description: "Search your notes.", input: z.object({ query: z.string() }) },
      (graph, { query }) => searchNodes(graph, query),
    ),
    reader(
      { name: "open_nodes", description: "Recall by name.", input: z.object({ names: texts }) },
      (graph, { names }) => openNodes(graph, names),
    ),
  ],
};
