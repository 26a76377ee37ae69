import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export type Tone = "neutral" | "accent" | "gain" | "loss" | "warn";

const TONES: Record<Tone, string> = {
  neutral: "bg-raised text-soft",
  accent: "bg-accent/10 text-accent",
  gain: "bg-gain/10 text-gain",
  loss: "bg-loss/10 text-loss",
  warn: "bg-warn/10 text-warn",
};

type BadgeProps = ComponentProps<"span"> & { tone?: Tone; dot?: boolean };

export function Badge({ tone = "neutral", dot, className, children, ...rest }: BadgeProps): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1.5 whitespace-nowrap rounded-md px-1.5 font-medium text-xs [&_svg]:size-3",
        TONES[tone],
        className,
      )}
      {...rest}
    >
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}
