import { z } from "zod";
import { parseSymbol } from "./symbol";

export const dayField = z.iso.date();

export function numberField(min: number, max: number): z.ZodType<number> {
  return z.number().min(min).max(max);
}

export function countField(min: number, max: number): z.ZodType<number> {
  return z.number().int().min(min).max(max);
}

export const switchField: z.ZodType<boolean> = z.boolean();

export function choiceField<const Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> {
  return z.enum(choices);
}

export const symbolField = z.string().transform((text, context) => {
  const symbol = parseSymbol(text);
  if (symbol.ok) return symbol.value;
  context.addIssue(symbol.refusal.message);
  return z.NEVER;
});

export const symbolsField: z.ZodType<string[]> = z.array(symbolField).min(1).max(2000);

/** A name that also serves in an address. */
export const slugField = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "use up to 64 letters, digits, dots, dashes and underscores");

export const modelField = z
  .string()
  .trim()
  .max(200)
  .regex(/^[A-Za-z][\w-]*\/\S+$/, "write a model as provider/id, such as openai/gpt-6-luna")
  .transform((model) => model.replace(/^[^/]+/, (provider) => provider.toLowerCase()));
