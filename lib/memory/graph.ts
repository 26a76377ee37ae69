import { db } from "@/lib/db/client";
import { plainLine } from "@/lib/system/plain-text";

export interface Entity {
  name: string;
  entityType: string;
  /** Oldest first. */
  observations: string[];
}

export interface Relation {
  from: string;
  to: string;
  relationType: string;
}

/** Both lists start with what was written last. */
export interface Graph {
  entities: Entity[];
  relations: Relation[];
}

export const MAX_ENTITIES = 200;
export const MAX_RELATIONS = 500;
export const MAX_OBSERVATIONS = 20;
export const MAX_NAME_CHARS = 80;
export const MAX_OBSERVATION_CHARS = 300;

export function keyOf(name: string): string {
  return plainLine(name, MAX_NAME_CHARS).toLowerCase();
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Ties are broken here, not in SQL, so that the order is the same under any collation. */
export async function readGraph(accountId: string): Promise<Graph> {
  const rows = await db().memoryEntity.findMany({ where: { accountId }, include: { outgoing: true } });
  rows.sort((a, b) => b.revision - a.revision || compare(a.key, b.key));
  const names = new Map(rows.map((row) => [row.id, row.name]));
  const relations = rows
    .flatMap((row) => row.outgoing.map((edge) => ({ ...edge, from: row.name, to: names.get(edge.toId) ?? "" })))
    .filter((edge) => edge.to)
    .sort((a, b) => b.revision - a.revision || compare(a.from + a.type + a.to, b.from + b.type + b.to));
  return {
    entities: rows.map(({ name, type, observations }) => ({ name, entityType: type, observations })),
    relations: relations.map(({ from, to, type }) => ({ from, to, relationType: type })),
  };
}
