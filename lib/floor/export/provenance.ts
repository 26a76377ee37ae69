import { db } from "@/lib/db/client";
import type { FloorSettings, TraderSpec } from "@/lib/domain/floor-spec";
import { asTrader, type FloorRecord } from "../floors";

/** What made a floor's results. */
export interface Provenance {
  floor: string;
  /** In the shape of a floor file. */
  settings: Omit<FloorSettings, "market"> & {
    market: Omit<FloorSettings["market"], "datasetId">;
    traders: TraderSpec[];
  };
  /** Those that its models' cycles ran under: none for rules alone, and several if it ran across an upgrade. */
  promptVersions: number[];
  /** Of the import that it was opened on; null on other markets. */
  datasetHash: string | null;
}

const MODEL_CYCLES = { NOT: { model: { startsWith: "rule/" } } };

export async function provenanceOf({ id, name, settings }: FloorRecord): Promise<Provenance> {
  const { datasetId, ...market } = settings.market;
  const [traders, versions, dataset] = await Promise.all([
    db().trader.findMany({ where: { floorId: id, removedAt: null }, orderBy: { seat: "asc" } }),
    db().cycle.groupBy({
      by: ["promptVersion"],
      where: { floorId: id, ...MODEL_CYCLES },
      orderBy: { promptVersion: "asc" },
    }),
    datasetId === undefined ? null : db().dataset.findUnique({ where: { id: datasetId }, select: { hash: true } }),
  ]);
  return {
    floor: name,
    settings: { ...settings, market, traders: traders.map((trader) => asTrader(trader).spec) },
    promptVersions: versions.flatMap(({ promptVersion }) => promptVersion ?? []),
    datasetHash: dataset?.hash ?? null,
  };
}
