import { LRUCache } from "lru-cache";

const USES_TO_PREPARE = 8;
/** Every connection keeps the plan of each, for as long as it lives. */
const MAX_PREPARED = 150;
const MAX_SQL_CHARS = 4000;

/** Names the statements that keep coming back, so that Postgres parses and plans them once and not at every use. */
export function statementNamer(): (query: { sql: string }) => string {
  const uses = new LRUCache<string, number>({ max: 500 });
  const names = new Map<string, string>();
  return ({ sql }) => {
    if (!names.has(sql) && names.size < MAX_PREPARED && sql.length <= MAX_SQL_CHARS) {
      const count = (uses.get(sql) ?? 0) + 1;
      uses.set(sql, count);
      if (count === USES_TO_PREPARE) names.set(sql, `frequent-${names.size}`);
    }
    // To Postgres, the empty name means a statement that is not kept.
    return names.get(sql) ?? "";
  };
}
