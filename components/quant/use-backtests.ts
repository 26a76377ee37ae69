"use client";

import { useEffect, useEffectEvent, useState } from "react";
import { useAction } from "@/components/use-action";
import type { BacktestAnswer, BacktestRequest } from "@/lib/desks/quant/backtests";
import type { Params, PeriodId } from "@/lib/desks/quant/spec";
import type { PeriodState } from "./period-card";

/** Arrow keys pass through settings that nobody means to look at. */
const SETTLE_MS = 400;

type Answers = Partial<Record<PeriodId, PeriodState & { params: Params }>>;

/** Backtests `params` on the server, curves first and the slower luck bands after. With none it asks nothing. */
export function useBacktests(path: string, params: Params | undefined, covered: boolean): Answers {
  const { run } = useAction();
  const [answers, setAnswers] = useState<Answers>({});
  const ask = useEffectEvent((request: BacktestRequest) => run<BacktestAnswer>("POST", path, request));

  useEffect(() => {
    if (!params) return;
    let outdated = false;
    const timer = setTimeout(async () => {
      const periods: PeriodId[] = covered ? ["seen"] : ["seen", "later"];
      const queue: BacktestRequest[] = periods.map((period) => ({ period, params }));
      for (const request of queue) {
        const result = await ask(request);
        if (outdated) return;
        const state = result.ok ? { performance: result.value.performance } : { error: result.refusal.message };
        const isBarred = !result.ok && result.refusal.code === "unauthorized";
        const answered = (isBarred ? periods : [request.period]).map((period) => [period, { ...state, params }]);
        setAnswers((before) => ({ ...before, ...Object.fromEntries(answered) }));
        if (isBarred) return;
        if (state.performance && !state.performance.luck) queue.push({ ...request, luck: true });
      }
    }, SETTLE_MS);
    return () => {
      outdated = true;
      clearTimeout(timer);
    };
  }, [params, covered]);

  return answers;
}
