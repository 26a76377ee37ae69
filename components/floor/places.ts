interface Entrant {
  returnPct: number;
  ranked: boolean;
  benchmark?: boolean;
}

/** Best first, and the unranked last. Traders that are level share a rank; the benchmark takes none. */
export function inPlaces<One extends Entrant>(entrants: One[]): (One & { rank?: number })[] {
  const rivals = entrants.filter(({ ranked, benchmark }) => ranked && !benchmark);
  const isLast = ({ ranked }: One): number => Number(rivals.length > 0 && !ranked);
  return entrants
    .toSorted((a, b) => isLast(a) - isLast(b) || b.returnPct - a.returnPct)
    .map((one) =>
      rivals.includes(one)
        ? { ...one, rank: 1 + rivals.filter((rival) => rival.returnPct > one.returnPct).length }
        : one,
    );
}
