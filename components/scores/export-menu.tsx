"use client";

import { Download } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { floorPath } from "@/components/paths";
import { Button } from "@/components/ui/button";

const TABLE_FORMATS = { csv: "CSV", json: "JSON" };
const FILES = [
  { what: "metrics", label: "Metrics", formats: TABLE_FORMATS },
  { what: "values", label: "Daily values", formats: TABLE_FORMATS },
  { what: "ledger", label: "Ledger", formats: TABLE_FORMATS },
  { what: "traces", label: "Traces", formats: { json: "JSON Lines" } },
];

export function ExportMenu({ floorName }: { floorName: string }): ReactNode {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button size="sm">
          <Download /> Export
        </Button>
      </Menu.Trigger>
      <Menu.Content
        align="end"
        sideOffset={4}
        collisionPadding={8}
        className="z-30 w-56 rounded-lg border border-edge bg-surface p-1 shadow-pop outline-none"
      >
        {FILES.map(({ what, label, formats }) => (
          <Menu.Group key={what} className="flex h-8 items-center pl-2.5">
            <Menu.Label className="flex-1">{label}</Menu.Label>
            {Object.entries(formats).map(([format, name]) => (
              <Menu.Item key={format} asChild>
                <a
                  download
                  href={`/api${floorPath(floorName)}/export/${what}?format=${format}`}
                  aria-label={`${label} as ${name}`}
                  className="rounded-md px-2 py-1.5 font-medium text-accent text-xs outline-none data-highlighted:bg-raised"
                >
                  {name}
                </a>
              </Menu.Item>
            ))}
          </Menu.Group>
        ))}
      </Menu.Content>
    </Menu.Root>
  );
}
