import type { ReactNode } from "react";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";

const PROSE = [
  "wrap-anywhere flex min-w-0 flex-col gap-3 leading-relaxed",
  "[&_:is(h2,h3,h4,h5,h6)]:mt-2 [&_:is(h2,h3,h4,h5,h6)]:font-semibold [&_h2]:text-base [&_h2]:tracking-tight",
  "[&_:is(ul,ol)]:pl-5 [&_li+li]:mt-1 [&_ol]:list-decimal [&_ul]:list-disc",
  "[&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_blockquote]:text-soft",
  "[&_code]:font-mono [&_code]:text-xs [&_pre]:whitespace-pre-wrap [&_pre]:rounded-lg [&_pre]:bg-raised [&_pre]:p-3",
  "[&_:is(th,td)]:border-b [&_:is(th,td)]:py-1.5 [&_:is(th,td):not(:last-child)]:pr-3 sm:[&_:is(th,td):not(:last-child)]:pr-4 [&_th]:text-left [&_th]:font-medium [&_th]:text-muted",
].join(" ");

interface MarkdownProps {
  text: string;
  /** The only addresses that become links. Any other shows as its text. */
  links?: string[];
}

/** Words and numbers stay whole, and a table that is then too wide scrolls. */
function WideTable({ children }: { children?: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it sideways.
    <div tabIndex={0} className="overflow-x-auto">
      <table className="wrap-normal w-full max-sm:text-xs">{children}</table>
    </div>
  );
}

/** A model's Markdown. HTML in it stays text, and an image is never loaded. */
export function Markdown({ text, links = [] }: MarkdownProps): ReactNode {
  const link = ({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode =>
    links.includes(href) ? (
      <a href={href} rel="noreferrer" className="text-accent underline decoration-accent/40 underline-offset-2">
        {children}
      </a>
    ) : (
      children
    );
  return (
    <div className={PROSE}>
      <ReactMarkdown
        remarkPlugins={[remarkGfm]}
        components={{ a: link, img: ({ alt }) => alt, h1: "h2", table: WideTable }}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
}
