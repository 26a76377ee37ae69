import type { ComponentType } from "react";
import { InboxCount } from "@/components/inbox/inbox-count";

interface Destination {
  label: string;
  href: string;
  /** Other paths whose pages belong under it. */
  covers?: string[];
  /** Shown after the label. */
  Mark?: ComponentType;
}

export const NAVIGATION: Destination[] = [
  { label: "Floor", href: "/", covers: ["/floors", "/traders", "/cycles"] },
  { label: "Experiments", href: "/experiments" },
  { label: "Desks", href: "/desks" },
  { label: "Inbox", href: "/inbox", Mark: InboxCount },
  { label: "Admin", href: "/admin" },
];
