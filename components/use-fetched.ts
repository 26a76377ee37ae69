"use client";

import { useEffect, useState } from "react";
import { callApi } from "./api";

interface Fetched<Value> {
  /** The latest answer, which stays while the next is on its way. */
  value?: Value;
  error?: string;
}

/** Reads `path` from the API, and again whenever `version` changes. With no path it reads nothing. */
export function useFetched<Value>(path: string | undefined, version?: unknown): Fetched<Value> {
  const [answer, setAnswer] = useState<Fetched<Value> & { to?: string }>({});
  const [busy, setBusy] = useState(false);
  const question = JSON.stringify([path, version]);

  // One request at a time: however fast the version changes, answers arrive in order and the last is current.
  useEffect(() => {
    if (!path || busy || answer.to === question) return;
    setBusy(true);
    void callApi<Value>("GET", path).then((result) => {
      setAnswer(({ value }) =>
        result.ok ? { to: question, value: result.value } : { to: question, value, error: result.refusal.message },
      );
      setBusy(false);
    });
  }, [path, question, busy, answer.to]);

  return answer;
}
