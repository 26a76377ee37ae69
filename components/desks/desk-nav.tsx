"use client";

import { MessagesSquare, Sigma, Telescope } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Group, Item } from "@/components/admin/side-nav";

const DESKS = [
  { href: "/desks/research", label: "Research", Icon: Telescope },
  { href: "/desks/ask", label: "Ask", Icon: MessagesSquare },
  { href: "/desks/quant", label: "Quant", Icon: Sigma },
];

export function DeskNav(): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Desks" className="min-w-0 max-md:border-b max-md:pb-3 md:sticky md:top-4 md:pt-2">
      <Group title="Desks">
        {DESKS.map(({ href, label, Icon }) => (
          <Item key={href} href={href} current={path.startsWith(href)} icon={<Icon />} label={label} />
        ))}
      </Group>
    </nav>
  );
}
