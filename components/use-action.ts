"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Refusal, Result } from "@/lib/domain/result";
import { callApi, type Method } from "./api";
import { useSession } from "./shell/session";

export interface Action {
  run<Value = unknown>(method: Method, path: string, body?: unknown): Promise<Result<Value>>;
  pending: boolean;
  /** The last refusal's sentence. */
  error: string | undefined;
  /** The refusal is that the server gave no answer. */
  unanswered: boolean;
}

/** Makes a change through the API, asking for the admin token if it is needed, and then refreshes the page's data. */
export function useAction(): Action {
  const router = useRouter();
  const { askToSignIn } = useSession();
  const [state, setState] = useState<{ pending: boolean; refusal?: Refusal }>({ pending: false });

  async function run<Value>(method: Method, path: string, body?: unknown): Promise<Result<Value>> {
    setState({ pending: true });
    let result = await callApi<Value>(method, path, body);
    if (!result.ok && result.refusal.code === "unauthorized" && (await askToSignIn())) {
      result = await callApi<Value>(method, path, body);
    }
    setState({ pending: false, refusal: result.ok ? undefined : result.refusal });
    if (result.ok) router.refresh();
    return result;
  }

  return {
    run,
    pending: state.pending,
    error: state.refusal?.message,
    unanswered: state.refusal?.code === "unreachable",
  };
}
