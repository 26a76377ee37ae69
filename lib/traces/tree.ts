import type { SpanKind } from "@/lib/db/generated/enums";

/** A span without its input and output, which are read one span at a time. */
export interface SpanRow {
  id: string;
  parentId: string | null;
  position: number;
  kind: SpanKind;
  name: string;
  /** Epoch milliseconds. */
  startedAt: number;
  endedAt: number | null;
  failed: boolean;
  model: string | null;
  inputTokens: number;
  outputTokens: number;
  /** Millionths of a dollar. */
  cost: number;
}

/** Its tokens and cost include those of everything under it. */
export interface TreeRow extends SpanRow {
  depth: number;
  children: number;
}

/** Depth first, for display. A span whose parent is missing, or that is its own ancestor, becomes a root. */
export function flattenTree(spans: SpanRow[]): TreeRow[] {
  const byId = new Map(spans.map((span) => [span.id, span]));
  const ordered = [...byId.values()].sort((a, b) => a.position - b.position || a.startedAt - b.startedAt);
  const childrenOf = new Map<string | null, SpanRow[]>(ordered.map(({ id }) => [id, []]));
  for (const span of ordered) childrenOf.get(span.parentId)?.push(span);

  const rows = new Map<string, TreeRow>();
  const roots = ordered.filter(({ parentId }) => !childrenOf.has(parentId));
  const stack: { span: SpanRow; parent?: TreeRow }[] = [...roots, ...ordered].reverse().map((span) => ({ span }));
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { span, parent } = next;
    if (rows.has(span.id)) continue;
    const row = { ...span, parentId: parent?.id ?? null, depth: parent ? parent.depth + 1 : 0, children: 0 };
    rows.set(span.id, row);
    for (const child of childrenOf.get(span.id)?.toReversed() ?? []) stack.push({ span: child, parent: row });
  }

  for (const row of [...rows.values()].reverse()) {
    const parent = row.parentId === null ? undefined : rows.get(row.parentId);
    if (!parent) continue;
    parent.children += 1;
    parent.inputTokens += row.inputTokens;
    parent.outputTokens += row.outputTokens;
    parent.cost += row.cost;
  }
  return [...rows.values()];
}
