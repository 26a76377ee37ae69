import { expect, test } from "vitest";
import { inPlaces } from "@/components/floor/places";

test("level traders share a rank, the benchmark takes none, and one that never ran is last", () => {
  const places = inPlaces([
    { name: "Idle", returnPct: 0, ranked: false },
    { name: "Cy", returnPct: -3, ranked: true },
    { name: "Ann", returnPct: -1, ranked: true },
    { name: "Bo", returnPct: -1, ranked: true },
    { name: "SPY", returnPct: -2, ranked: true, benchmark: true },
  ]);
  expect(places.map(({ name, rank }) => `${rank ?? "-"} ${name}`)).toEqual([
    "1 Ann",
    "1 Bo",
    "- SPY",
    "3 Cy",
    "- Idle",
  ]);
});
