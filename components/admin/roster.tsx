"use client";

import { Pause, Play, Plus, RotateCcw, Trash2 } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { TraderState, TraderTrouble } from "@/components/floor/trader-state";
import { cost, money } from "@/components/format";
import { floorPath, traderPath } from "@/components/paths";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Confirm } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { SeatDot } from "@/components/ui/seat";
import { useAction } from "@/components/use-action";
import type { TraderSettings } from "@/lib/floor/reports/admin-view";
import type { FloorView, TraderView } from "@/lib/floor/reports/floor-view";
import { FormDialog, NumberField } from "./form";
import { TraderFields } from "./trader-fields";

interface RosterProps {
  floor: FloorView;
  settings: TraderSettings[];
  startingCash: number;
  models: string[];
}

type RowProps = Omit<RosterProps, "settings"> & { trader: TraderView; own: TraderSettings };

function whenItApplies({ status }: FloorView): string {
  return status === "running"
    ? "The floor is running, so a model chosen here is called, and paid for, from the next round."
    : "Nothing is spent until the floor runs.";
}

function TraderActions({ floor, trader, own, startingCash, models }: RowProps): ReactNode {
  const { run } = useAction();
  const toggle = useAction();
  const { name, paused } = trader;
  const api = `/api${traderPath(trader.id)}`;
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <FormDialog
        wide
        title={`Settings of ${name}`}
        description={`Changing what it follows replaces its strategy. ${whenItApplies(floor)}`}
        trigger={<Button size="sm">Settings</Button>}
        method="PATCH"
        path={api}
        submitLabel="Save"
      >
        <TraderFields spec={own.spec} models={models} replay={floor.replay !== null} expanded />
      </FormDialog>
      {!own.spec.rule && (
        <FormDialog
          wide
          title={`Strategy of ${name}`}
          description="It applies from the next cycle. Every version is kept."
          trigger={<Button size="sm">Edit strategy</Button>}
          method="PUT"
          path={`${api}/strategy`}
          submitLabel="Save"
        >
          <Field label="Strategy">
            <Textarea name="strategy" rows={10} required defaultValue={own.strategy} />
          </Field>
        </FormDialog>
      )}
      <Confirm
        title={`Reset the strategy of ${name}?`}
        description={
          own.isOriginal
            ? "It is the original already, so nothing will change."
            : "It goes back to the original. The present one stays in its history."
        }
        trigger={<Button size="sm">Reset strategy</Button>}
        confirmLabel="Reset"
        onConfirm={() => run("DELETE", `${api}/strategy`)}
      />
      <FormDialog
        title={`Deposit or withdraw for ${name}`}
        description={`It has ${money(trader.cash)} in cash. A transfer never counts as profit or loss.`}
        trigger={<Button size="sm">Deposit or withdraw</Button>}
        method="POST"
        path={`${api}/transfers`}
        submitLabel="Transfer"
      >
        <div className="grid grid-cols-2 gap-4">
          <Field label="Direction">
            <Select name="kind">
              <option value="deposit">Deposit</option>
              <option value="withdrawal">Withdraw</option>
            </Select>
          </Field>
          <NumberField name="amount" label="Amount" unit="$" required />
        </div>
      </FormDialog>
      <div className="flex flex-wrap max-sm:-ml-2 sm:-mr-2 sm:ml-auto">
        <Button
          size="sm"
          variant="ghost"
          pending={toggle.pending}
          onClick={() => toggle.run("POST", `${api}/${paused ? "resume" : "pause"}`)}
        >
          {paused ? <Play /> : <Pause />} {paused ? "Resume" : "Pause"}
        </Button>
        <Confirm
          danger
          title={`Reset the account of ${name}?`}
          description={`Its account, worth ${money(trader.value)}, is archived with its ledger. It starts again with ${money(startingCash)}, no holdings and an empty memory. This cannot be undone.`}
          trigger={
            <Button size="sm" variant="ghost">
              <RotateCcw /> Reset account
            </Button>
          }
          confirmLabel="Reset account"
          onConfirm={() => run("POST", `${api}/reset`)}
        />
        <Confirm
          danger
          title={`Remove ${name}?`}
          description="It leaves the floor for good, and its resting orders are cancelled. Its ledger is kept."
          trigger={
            <Button size="sm" variant="ghost">
              <Trash2 /> Remove
            </Button>
          }
          confirmLabel="Remove"
          onConfirm={() => run("DELETE", api)}
        />
      </div>
      {toggle.error && <Notice tone="loss">{toggle.error}</Notice>}
    </div>
  );
}

function spendLine({ spec, spend }: TraderSettings): string {
  if (spec.rule && Number(spend.total) === 0) return "No model cost";
  const of = (cap?: string): string => (cap === undefined ? "" : ` of ${cost(cap)}`);
  return `${cost(spend.today)}${of(spend.usdPerDay)} today · ${cost(spend.total)}${of(spend.usdTotal)} in all`;
}

function TraderRow(props: RowProps): ReactNode {
  const { floor, trader, own } = props;
  return (
    <li
      id={`trader-${trader.id}`}
      aria-label={trader.name}
      className="flex flex-col gap-2.5 px-4 py-3 target:bg-accent/5"
    >
      <div>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <SeatDot seat={trader.seat} />
          <Link
            href={traderPath(trader.id)}
            prefetch={false}
            className="wrap-anywhere rounded font-medium hover:underline"
          >
            {trader.name}
          </Link>
          <span className="wrap-anywhere font-mono text-muted text-xs">{trader.model}</span>
          <TraderState trader={trader} />
          {!own.isOriginal && <Badge>Strategy changed</Badge>}
          {own.spec.approvals && <Badge>Asks first</Badge>}
          <span className="ml-auto font-medium">{money(trader.value)}</span>
        </div>
        <div className="mt-1 flex gap-x-6 text-muted text-xs max-sm:flex-col">
          <p className="min-w-0 flex-1 truncate">{own.strategy}</p>
          <p>{spendLine(own)}</p>
        </div>
      </div>
      {own.obstacle && !trader.paused ? <Notice tone="warn">{own.obstacle}</Notice> : <TraderTrouble trader={trader} />}
      {floor.status !== "finished" && <TraderActions {...props} />}
    </li>
  );
}

export function Roster({ settings, ...shared }: RosterProps): ReactNode {
  const { run } = useAction();
  const { floor, models } = shared;
  const api = `/api${floorPath(floor.name)}`;
  return (
    <Card>
      <CardHeader title="Traders">
        {floor.status !== "finished" && (
          <>
            <Confirm
              title="Reset all strategies?"
              description="Each goes back to its original. The present ones stay in their histories."
              trigger={
                <Button size="sm" variant="ghost">
                  Reset all strategies
                </Button>
              }
              confirmLabel="Reset all"
              onConfirm={() => run("DELETE", `${api}/strategies`)}
            />
            <FormDialog
              wide
              title="Add a trader"
              description={`It starts with ${money(shared.startingCash)}. ${whenItApplies(floor)}`}
              trigger={
                <Button size="sm">
                  <Plus /> Add trader
                </Button>
              }
              method="POST"
              path={`${api}/traders`}
              submitLabel="Add"
            >
              <TraderFields spec={{}} models={models} replay={floor.replay !== null} />
            </FormDialog>
          </>
        )}
      </CardHeader>
      {floor.traders.length === 0 && <EmptyState title="Nobody trades on this floor" />}
      <ul className="divide-y">
        {floor.traders.map((trader) => {
          const own = settings.find(({ id }) => id === trader.id);
          return own && <TraderRow key={trader.id} trader={trader} own={own} {...shared} />;
        })}
      </ul>
    </Card>
  );
}
