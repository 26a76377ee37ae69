import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";

interface TabsProps {
  label: string;
  tabs: { label: ReactNode; href: string; current: boolean }[];
}

/** Each tab is an address, so it can be shared and the server loads only what it shows. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap px-2.25 sm:px-1.5 shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          prefetch={false}
          aria-current={tab.current ? "page" : undefined}
          className={clsx(
            "flex h-9 items-center sm:h-10 gap-1.5 whitespace-nowrap border-b-2 px-1.75 sm:px-2.5 pt-0.5 font-medium -outline-offset-2",
            tab.current ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}

interface SegmentedProps<Value> {
  label: string;
  /** One with `whyNot` cannot be chosen for now. */
  options: readonly { value: Value; label: string; whyNot?: string }[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among a few views of one thing. */
export function Segmented<Value extends string>({ label, options, value, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <fieldset aria-label={label} className="flex shrink-0 gap-0.5">
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          disabled={option.whyNot !== undefined}
          title={option.whyNot}
          onClick={() => onChange(option.value)}
          className="h-6 rounded-md px-2 font-medium text-muted text-xs enabled:hover:text-ink disabled:opacity-50 aria-pressed:bg-raised aria-pressed:text-ink"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
