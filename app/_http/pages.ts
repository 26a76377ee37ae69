import { notFound } from "next/navigation";
import type { Result } from "@/lib/domain/result";

export interface PageProps<Param extends string = never> {
  params: Promise<Record<Param, string>>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export function orNotFound<Value>(result: Result<Value>): Value {
  return result.ok ? result.value : notFound();
}

/** A page's query, with one value for each name. */
export async function queryOf({
  searchParams,
}: Pick<PageProps, "searchParams">): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]]));
}
