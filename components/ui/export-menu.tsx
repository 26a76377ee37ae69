"use client";

import { Download } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button";

interface ExportMenuProps {
  /** Addresses, by what a file holds and then by its format's name. */
  files: Record<string, Record<string, string>>;
  size?: "sm";
}

export function ExportMenu({ files, size }: ExportMenuProps): ReactNode {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <Button size={size}>
          <Download /> Export
        </Button>
      </Menu.Trigger>
      <Menu.Content align="end" sideOffset={4} collisionPadding={8} className="popover w-56">
        {Object.entries(files).map(([label, formats]) => (
          <Menu.Group key={label} className="flex h-8 items-center pl-2.5">
            <Menu.Label className="flex-1">{label}</Menu.Label>
            {Object.entries(formats).map(([format, href]) => (
              <Menu.Item key={format} asChild>
                <a
                  download
                  href={href}
                  aria-label={`${label} as ${format}`}
                  className="rounded-md px-2 py-1.5 font-medium text-accent text-xs outline-none data-highlighted:bg-raised"
                >
                  {format}
                </a>
              </Menu.Item>
            ))}
          </Menu.Group>
        ))}
      </Menu.Content>
    </Menu.Root>
  );
}
