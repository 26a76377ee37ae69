import type { ReactNode } from "react";

/** Deeper values are shown as JSON text. */
const MAX_DEPTH = 5;

function parsed(text: string): unknown {
  if (!/^[[{]/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function Value({ value, depth }: { value: unknown; depth: number }): ReactNode {
  const shown = typeof value === "string" ? parsed(value) : value;
  const entries = typeof shown === "object" && shown !== null && depth < MAX_DEPTH ? Object.entries(shown) : [];
  const isList = Array.isArray(shown);
  if (entries.length === 0 || (isList && shown.every((item) => typeof item !== "object"))) {
    return (
      <p className="wrap-anywhere whitespace-pre-wrap">{typeof shown === "string" ? shown : JSON.stringify(shown)}</p>
    );
  }
  if (isList) {
    return (
      <ol className="divide-y">
        {entries.map(([index, item]) => (
          <li key={index} className="py-2 first:pt-0 last:pb-0">
            <Value value={item} depth={depth + 1} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <dl className="grid grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-3 gap-y-0.5">
      {entries.map(([key, item]) => (
        <div key={key} className="contents">
          <dt className="wrap-break-word text-muted">{key}</dt>
          <dd>
            <Value value={item} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** A span's input or output. JSON is laid out as keys and values, so that prompts inside it read as prose. */
export function Payload({ text, raw }: { text: string; raw: boolean }): ReactNode {
  return (
    <div className="rounded-lg border bg-page p-3 font-mono text-xs leading-5">
      {raw ? <p className="wrap-anywhere whitespace-pre-wrap">{text}</p> : <Value value={text} depth={0} />}
    </div>
  );
}
