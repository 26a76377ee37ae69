import { Rocket } from "lucide-react";
import type { ReactNode } from "react";
import { floorPath } from "@/components/paths";
import { Button, ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-3">
      <span className="grid size-5 shrink-0 place-items-center rounded-full bg-raised font-medium text-xs">
        {number}
      </span>
      <div className="min-w-0 flex-1 text-soft">
        <p className="font-medium text-ink">{title}</p>
        {children}
      </div>
    </li>
  );
}

export function GoLive({ liveFloor }: { liveFloor: string | undefined }): ReactNode {
  return (
    <Dialog
      title="Go live with models and real prices"
      description="Here, fixed rules trade made-up prices, and no model is called. The money stays paper when you go live."
      trigger={
        <Button>
          <Rocket /> Go live
        </Button>
      }
    >
      <ol className="flex flex-col gap-4">
        {liveFloor ? (
          <Step number={1} title="Open the live floor">
            <p>
              It is already set up, as <code>{liveFloor}</code>.
            </p>
            <ButtonLink variant="primary" href={floorPath(liveFloor)} className="mt-2">
              Open {liveFloor}
            </ButtonLink>
          </Step>
        ) : (
          <>
            <Step number={1} title="Add a model key to .env">
              One is enough. With all four, each trader gets a provider of its own.
              <pre className="mt-2 rounded-lg border bg-page p-3 text-xs leading-5">
                {["OPENAI", "DEEPSEEK", "GEMINI", "XAI"].map((provider) => `${provider}_API_KEY=...`).join("\n")}
              </pre>
            </Step>
            <Step number={2} title="Restart trading-floor">
              A floor named <code>live</code> opens on Yahoo prices, which need no key.
            </Step>
          </>
        )}
        <Step number={liveFloor ? 2 : 3} title="Press Start">
          You see the likely cost per day first. Nothing is spent before that, and a budget caps it after.
        </Step>
      </ol>
    </Dialog>
  );
}
