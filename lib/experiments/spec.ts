// One schema describes an experiment for the file, the form and the API.
import { z } from "zod";
import { tradingDays } from "@/lib/domain/calendar";
import { countField, dayField, modelField, numberField, slugField } from "@/lib/domain/fields";
import {
  MAX_STRATEGY_CHARS,
  type MarketSpec,
  PERSONA_IDS,
  paramsSchema,
  priceSchema,
  settingsSchema,
  strategyField,
} from "@/lib/domain/floor-spec";
import { parseWith } from "@/lib/domain/parse";
import { PERSONAS } from "@/lib/domain/personas";
import { isBuiltIn, ruleField } from "@/lib/domain/rule-name";
import { bareName, counted, listed, quoted } from "@/lib/domain/spelling";
import { armsOf, baselineName, periodsOf, runCountOf } from "./matrix";

const MAX_CHOICES = 12;
const MAX_ARMS = 100;
const MAX_PERIODS = 60;
const MAX_REPEATS = 30;
const MAX_RUNS = 5000;

/** Also takes one item without brackets, or names with commas between them. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const split = (entry: unknown): unknown[] =>
    typeof entry === "string" ? entry.split(/[,;\n]/).filter((name) => name.trim()) : [entry];
  const toList = (input: unknown): unknown[] =>
    [input]
      .flat()
      .flatMap(split)
      .filter((entry) => entry !== null);
  return z.preprocess((input) => (input === null ? input : toList(input)), z.array(item).max(MAX_CHOICES));
}

/** Lets a group be written as the value of its main key. */
function orJust<Value>(key: string, group: z.ZodType<Value>): z.ZodType<Value> {
  return z.preprocess((input) => (typeof input === "string" ? { [key]: input } : input), group);
}

const label = z.string().trim().min(1).max(40);
const dollars = numberField(0, 1e6);
const modelChoice = { model: modelField, price: priceSchema.optional() };

const baselineSchema = z
  .strictObject({ rule: ruleField, params: paramsSchema.optional() })
  .refine(({ rule, params }) => !params || !isBuiltIn(rule), "only a rule of your own takes params; remove them");

const personaSchema = z
  .strictObject({ name: label, strategy: strategyField.optional() })
  .transform(({ name, strategy }, context): { name: string; strategy?: string } => {
    const known = PERSONA_IDS.find((id) => id === bareName(name));
    if (strategy) return { name, strategy };
    if (known) return { name: PERSONAS[known].name };
    context.addIssue(`${quoted(name)} is not ${listed(PERSONA_IDS, "or")}; to make your own, give it a strategy`);
    return z.NEVER;
  });

const periodList = z
  .array(z.strictObject({ from: dayField, to: dayField }))
  .min(1)
  .max(MAX_PERIODS);

/** A union would word every mistake as "invalid input". */
const periodsField = z.unknown().transform((input, context) => {
  let path: PropertyKey[] = [];
  const schema: z.ZodType<number | z.output<typeof periodList>> = Array.isArray(input)
    ? periodList
    : countField(1, MAX_PERIODS);
  const parsed = parseWith(schema, input, (place) => {
    path = place;
    return "";
  });
  if (parsed.ok) return parsed.value;
  const message = parsed.refusal.message.replace(/^./, (first) => first.toLowerCase());
  context.addIssue({ code: "custom", path, message });
  return z.NEVER;
});

function misplaced(message: string): z.ZodOptional<z.ZodNever> {
  return z.never({ error: message }).optional();
}

export const experimentBudgetSchema = z.strictObject({ usdTotal: dollars.default(20), usdPerDay: dollars.optional() });

const fields = z.strictObject({
  name: slugField.refine((name) => name !== "new", "that is the address of the form; choose another"),
  floor: settingsSchema.omit({ paceSeconds: true, runWhenClosed: true }).extend({
    name: misplaced("an experiment names its own floors; remove it"),
    traders: misplaced("an experiment's traders come from models, personas and baselines; remove it"),
    budget: misplaced("all runs share one budget; move it out of floor, to the top level"),
  }),
  models: listOf(orJust("model", z.strictObject({ ...modelChoice, trainedUntil: dayField.optional() }))).prefault([]),
  personas: listOf(orJust("name", personaSchema)).prefault([...PERSONA_IDS]),
  prompts: listOf(orJust("name", z.strictObject({ name: label, text: strategyField.optional() }))).prefault(["plain"]),
  baselines: listOf(orJust("rule", baselineSchema)).prefault(["equal-weight"]),
  periods: periodsField.prefault(1),
  repeats: countField(1, MAX_REPEATS).default(1),
  budget: experimentBudgetSchema.prefault({}),
  judge: orJust("model", z.strictObject({ ...modelChoice, cyclesPerRun: countField(1, 50).default(3) })).optional(),
});

export type ExperimentSpec = z.output<typeof fields> & { floor: { market: MarketSpec } };
type Complaint = [path: PropertyKey[], message: string];

function faultInNames({ models, personas, prompts, baselines }: ExperimentSpec): Complaint | undefined {
  const lists = {
    models: models.map(({ model }) => model),
    personas: personas.map(({ name }) => name),
    prompts: prompts.map(({ name }) => name),
    baselines: baselines.map(baselineName),
  };
  for (const [key, names] of Object.entries(lists)) {
    const lower = names.map((name) => name.toLowerCase());
    const at = lower.findIndex((name, index) => lower.indexOf(name) < index);
    if (at >= 0) return [[key, at], `${quoted(names[at] as string)} is listed twice; keep one`];
    if (names.length === 0 && (key === "personas" || key === "prompts")) return [[key], "it must not be empty"];
  }
  const bare = prompts.findIndex(({ text }, index) => !text && prompts.findIndex((other) => !other.text) < index);
  if (bare >= 0) return [["prompts", bare], "only one variant can be without text; give this one its text"];
}

function faultInPeriods(spec: ExperimentSpec): Complaint | undefined {
  const { from, to } = spec.floor;
  if (typeof spec.periods === "number") {
    if (!from || !to) return [["floor", from ? "to" : "from"], "give the floor from and to, or list the periods"];
    if (to < from) return [["floor", "to"], `it must not be before ${from}`];
    const days = tradingDays(from, to).length;
    if (days >= spec.periods) return;
    return [["periods"], `${from} to ${to} has ${counted(days, "trading day")}; give fewer periods or more days`];
  }
  if (from || to) return [["floor", from ? "from" : "to"], "the periods are listed, so remove from and to here"];
  const { periods } = spec;
  for (const [index, period] of periods.entries()) {
    if (period.to < period.from) return [["periods", index, "to"], `it must not be before ${period.from}`];
    const other = periods.slice(0, index).find((earlier) => earlier.from <= period.to && period.from <= earlier.to);
    if (!other) continue;
    const cause = `it overlaps ${other.from} to ${other.to}, and shared days would count twice as evidence`;
    return [["periods", index], `${cause}; keep the periods apart`];
  }
}

function faultInSize(spec: ExperimentSpec): Complaint | undefined {
  const arms = armsOf(spec);
  if (arms.length < 2) return [["models"], "there is nothing to compare; add a model or a baseline"];
  if (spec.judge && spec.models.length === 0)
    return [["judge"], "only models are judged; add one, or remove the judge"];
  if (arms.length > MAX_ARMS) {
    return [["models"], `the matrix has ${arms.length} traders and may have ${MAX_ARMS}; list fewer choices`];
  }
  const runs = runCountOf(spec, periodsOf(spec).length);
  if (runs > MAX_RUNS) {
    return [
      ["repeats"],
      `that makes ${counted(runs, "run")}, and the limit is ${counted(MAX_RUNS, "run")}; ask for less`,
    ];
  }
  const long = arms.find(({ trader }) => (trader.strategy?.length ?? 0) > MAX_STRATEGY_CHARS);
  if (long)
    return [["prompts"], `with ${long.persona}'s strategy it passes ${MAX_STRATEGY_CHARS} characters; shorten it`];
}

export const experimentSchema: z.ZodType<ExperimentSpec> = fields.superRefine(
  (spec, context) => {
    const fault = faultInNames(spec) ?? faultInPeriods(spec) ?? faultInSize(spec);
    if (fault) context.addIssue({ code: "custom", path: fault[0], message: fault[1] });
  },
  { when: ({ issues }) => issues.length === 0 },
);
