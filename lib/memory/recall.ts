import { type Entity, type Graph, keyOf } from "./graph";

/** However much is remembered, one reply is about this long at most. */
const MAX_ENTITY_CHARS = 3000;
const MAX_RELATION_CHARS = 800;
const MAX_QUERY_WORDS = 12;

function around(graph: Graph, entities: Entity[]): Graph {
  const names = new Set(entities.map((entity) => entity.name));
  return { entities, relations: graph.relations.filter(({ from, to }) => names.has(from) || names.has(to)) };
}

export function openNodes(graph: Graph, names: string[]): Graph {
  const keys = new Set(names.map(keyOf));
  return around(
    graph,
    graph.entities.filter((entity) => keys.has(entity.name.toLowerCase())),
  );
}

/** Models search in phrases, so any word matches. More words, and words in the name, rank higher. */
export function searchNodes(graph: Graph, query: string): Graph {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))].slice(0, MAX_QUERY_WORDS);
  const telling = words.some((word) => word.length > 1) ? words.filter((word) => word.length > 1) : words;
  const scored = graph.entities.map((entity) => {
    const name = entity.name.toLowerCase();
    const body = `${entity.entityType} ${entity.observations.join(" ")}`.toLowerCase();
    const score = telling.reduce((sum, word) => sum + (name.includes(word) ? 3 : Number(body.includes(word))), 0);
    return { entity, score };
  });
  const found = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return around(
    graph,
    found.map(({ entity }) => entity),
  );
}

function firstThatFit(lines: string[], maxChars: number): string[] {
  let chars = 0;
  return lines.filter((line) => {
    chars += line.length + 1;
    return chars <= maxChars;
  });
}

function describeEntity({ name, entityType, observations }: Entity, maxChars: number): string {
  const newest = firstThatFit(observations.map((text) => `- ${text}`).reverse(), maxChars);
  const older = observations.length - newest.length;
  return [`${name} (${entityType})`, ...newest, ...(older > 0 ? [`(${older} older)`] : [])].join("\n");
}

/** For a model: newest observations first, and the fewer the entities, the more of each. */
export function describeGraph({ entities, relations }: Graph): string {
  const share = (MAX_ENTITY_CHARS - 200) / Math.min(entities.length, 6);
  const blocks = firstThatFit(
    entities.map((entity) => describeEntity(entity, share)),
    MAX_ENTITY_CHARS,
  );
  const links = firstThatFit(
    relations.map(({ from, to, relationType }) => `${from} -${relationType}-> ${to}`),
    MAX_RELATION_CHARS,
  );
  const left = entities.length - blocks.length + relations.length - links.length;
  return [...blocks, ...links, ...(left > 0 ? [`(${left} more entities and relations not shown)`] : [])].join("\n");
}
