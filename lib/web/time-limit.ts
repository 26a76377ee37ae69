/**
 * Gives `work` a signal that aborts after `ms`, or with `cancel`. On Node 20 an `AbortSignal.timeout` that only an
 * `AbortSignal.any` holds is collected as garbage, and then never fires.
 */
export async function withTimeLimit<Value>(
  ms: number,
  cancel: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ms);
  try {
    return await work(cancel ? AbortSignal.any([cancel, limit.signal]) : limit.signal);
  } finally {
    clearTimeout(timer);
  }
}
