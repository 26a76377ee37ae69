import type { ReactNode } from "react";
import { Card, CardHeader } from "@/components/ui/card";
import type { Design } from "@/lib/desks/quant/spec";

function Part({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <div>
      <h3 className="mb-1 font-medium text-muted text-xs">{title}</h3>
      <ul className="flex flex-col gap-1 text-soft">
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

export function DesignCard({ design }: { design: Design }): ReactNode {
  const parameters = design.parameters.map((one) => `${one.name} = ${one.default}: ${one.meaning}`);
  return (
    <Card aria-label="Design">
      <CardHeader title="Design" description="By the lead" />
      <div className="wrap-anywhere px-4 py-3">
        <p>{design.summary}</p>
        <div className="mt-3 grid gap-x-8 gap-y-3 sm:grid-cols-2">
          <Part title="Signals" items={design.signals} />
          <Part title="Sizing" items={[design.sizing]} />
          <Part title="Parameters" items={parameters} />
          <Part title="Edge cases" items={design.edgeCases} />
        </div>
      </div>
    </Card>
  );
}
