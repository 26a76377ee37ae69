import type { ModelChoice } from "@/lib/domain/floor-spec";
import type { Result } from "@/lib/domain/result";
import { findProvider, splitModel } from "@/lib/system/providers";
import { mostCostOf } from "./prices";

/** Refuses a model whose first call could only fail, for want of a provider, a key or a price. */
export function checkModel(choice: ModelChoice): Result<unknown> {
  const provider = findProvider(splitModel(choice.model).provider);
  return provider.ok ? mostCostOf(choice, { inputTokens: 0, outputTokens: 0 }, [new Date()]) : provider;
}
