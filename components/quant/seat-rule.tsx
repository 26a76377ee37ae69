"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { traderPath } from "@/components/paths";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/use-action";
import type { Params } from "@/lib/desks/quant/spec";

interface SeatRuleProps {
  /** name@version */
  rule: string;
  /** The parameters that were moved. */
  changes: Params;
  floors: string[];
}

const MAX_NAME_CHARS = 60;

export function SeatRule({ rule, changes, floors }: SeatRuleProps): ReactNode {
  const { run, pending, error } = useAction();
  const [floor, setFloor] = useState(floors[0] ?? "");
  const [seated, setSeated] = useState<{ id: string; floor: string }>();

  async function seat(): Promise<void> {
    const moved = Object.entries(changes).map(([name, value]) => `${name}=${value}`);
    const trader = { name: [rule, ...moved].join(" ").slice(0, MAX_NAME_CHARS), rule, params: changes };
    const result = await run<{ id: string }>("POST", `/api/floors/${encodeURIComponent(floor)}/traders`, trader);
    setSeated(result.ok ? { id: result.value.id, floor } : undefined);
  }

  if (floors.length === 0) {
    return (
      <p className="text-muted">
        No floor has a seat for it.{" "}
        <Link href="/admin/new" prefetch={false} className="link">
          Open one
        </Link>
        .
      </p>
    );
  }
  return (
    <>
      <div className="flex gap-2">
        <Select aria-label="Floor" className="flex-1" value={floor} onChange={({ target }) => setFloor(target.value)}>
          {floors.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Button variant="primary" pending={pending} onClick={seat}>
          Seat on this floor
        </Button>
      </div>
      {error && <Notice tone="loss">{error}</Notice>}
      {seated && (
        <Notice tone="gain">
          Seated on {seated.floor}.{" "}
          <Link href={traderPath(seated.id)} prefetch={false} className="link">
            Watch it trade
          </Link>
        </Notice>
      )}
    </>
  );
}
