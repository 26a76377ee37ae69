import clsx from "clsx";
import type { ReactNode } from "react";

interface CodeBoxProps {
  code: string;
  onChange(code: string): void;
  /** Marked in the margin. */
  faultyLine?: number;
}

const FEWEST_LINES = 12;

/** It grows with the code, so that the line numbers need not follow a scroll. */
export function CodeBox({ code, onChange, faultyLine }: CodeBoxProps): ReactNode {
  const lines = Array.from({ length: Math.max(FEWEST_LINES, code.split("\n").length) }, (_, index) => index + 1);
  return (
    <div className="max-h-[70vh] overflow-y-auto rounded-md border border-edge font-mono text-xs leading-5 focus-within:border-accent">
      <div className="flex">
        <div aria-hidden="true" className="select-none border-r bg-raised/50 py-2 text-right text-muted">
          {lines.map((line) => (
            <div key={line} className={clsx("px-2", line === faultyLine && "bg-loss/15 font-semibold text-loss")}>
              {line}
            </div>
          ))}
        </div>
        <textarea
          aria-label="Code"
          value={code}
          onChange={(event) => onChange(event.target.value)}
          rows={lines.length + 1}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          className="min-w-0 flex-1 resize-none overflow-y-hidden px-3 py-2 outline-none"
        />
      </div>
    </div>
  );
}
