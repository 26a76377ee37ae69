/**
 * Equality, written as a range. For "the newest rows of one owner", filter with this and order by the owner and then
 * the id, and Postgres must use their joint index. Given `=`, it may walk the primary key through everyone else's rows.
 */
export function exactly(owner: string): { gte: string; lte: string } {
  return { gte: owner, lte: owner };
}
