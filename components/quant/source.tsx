import clsx from "clsx";
import { diffLines } from "diff";
import type { ReactNode } from "react";

interface SourceProps {
  label: string;
  code: string;
  /** Lines that are not in this earlier version are marked. */
  before?: string;
}

/** Code as text, with the line numbers that failures refer to. */
export function Source({ label, code, before = code }: SourceProps): ReactNode {
  const lines = diffLines(`${before}\n`, `${code}\n`)
    .filter(({ removed }) => !removed)
    .flatMap(({ value, added }) =>
      value
        .split("\n")
        .slice(0, -1)
        .map((text) => ({ text, added })),
    )
    .map((line, index) => ({ ...line, number: index + 1 }));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <section aria-label={label} tabIndex={0} className="max-h-120 overflow-auto py-2 -outline-offset-2">
      <pre className="whitespace-pre-wrap font-mono text-xs leading-5">
        {lines.map(({ text, added, number }) => (
          <span key={number} className={clsx("flex pr-4", added ? "bg-gain/10" : "text-soft")}>
            <span aria-hidden className="w-11 shrink-0 select-none pr-3 text-right text-muted">
              {added && "+"}
              {number}
            </span>
            <span className="wrap-anywhere min-w-0">{text}</span>
          </span>
        ))}
      </pre>
    </section>
  );
}
