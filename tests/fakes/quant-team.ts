// A quant team for the fake model server. The developer's first attempt has a bug.
import { type Asked, callTool, type Reply } from "./models";

const DESIGN = {
  name: "momentum",
  summary: "Hold the few symbols that rose most over a recent window, and look again every few weeks.",
  signals: ["Rise = latest price / close `days` days ago - 1."],
  sizing: "Every 20th round, give 1/count to each of the `count` highest risers; otherwise return null.",
  parameters: [
    { name: "days", default: 60, meaning: "The window over which the rise is measured." },
    { name: "count", default: 5, meaning: "How many symbols are held." },
  ],
  edgeCases: ["A symbol with too little history is left out.", "If nothing rose, return {} and hold cash."],
};

export const TESTS = `import { decide } from "./rule.js";

const params = { days: 2, count: 1 };

test("holds the symbol that rose most", () => {
  const closes = { AAA: [10, 11], BBB: [10, 15] };
  assert.equal(decide(makeView({ closes, params })), { BBB: 1 });
});

test("holds cash when everything fell", () => {
  assert.equal(decide(makeView({ closes: { AAA: [10, 9] }, params })), {});
});

test("leaves things alone between checks", () => {
  assert.equal(decide(makeView({ closes: { AAA: [10, 11] }, params, round: 1 })), null);
});`;

export const GOOD_RULE = `export const params = { days: 60, count: 5 };

export function decide(view) {
  const { days, count } = view.params;
  if (view.round % 20 !== 0) return null;
  const risers = view.symbols
    .map((symbol) => [symbol, view.history(symbol, days)])
    .filter(([, past]) => past.length === days)
    .map(([symbol, past]) => [symbol, view.price(symbol) / past[0].close - 1])
    .filter(([, rise]) => rise > 0)
    .sort((a, b) => b[1] - a[1]);
  view.plot("risers", risers.length);
  const held = risers.slice(0, count);
  return Object.fromEntries(held.map(([symbol]) => [symbol, 1 / count]));
}`;

export const BUGGY_RULE = GOOD_RULE.replace("b[1] - a[1]", "a[1] - b[1]");

export const PAGE = {
  title: "Recent winners",
  explanation:
    "About once a month the rule ranks every symbol by how far it has risen, and holds the best few in equal parts. It sells one when others overtake it.\n\nIt does badly when the market turns sharply, since it holds what did well before the turn.",
  parameters: [
    { name: "days", label: "Window in days", min: 10, max: 250, step: 10, help: "A longer one changes its mind less." },
    { name: "count", label: "Symbols held", min: 1, max: 10, step: 1, help: "Fewer means larger swings." },
  ],
  signals: [{ name: "risers", label: "Symbols that rose" }],
};

type Answer = (asked: Asked) => Reply | Promise<Reply>;

export const submit = (answer: object) => callTool("submit", answer);
export const roleOf = ({ system }: Asked) => /^You are the (.+?) of a team/.exec(system)?.[1] ?? "";

export function quantTeam(changes: Record<string, Answer> = {}): Answer {
  const members: Record<string, Answer> = {
    lead: () => submit(DESIGN),
    "test engineer": () => submit({ reason: "They follow the design.", tests: TESTS }),
    developer: ({ prompt }) =>
      submit({ code: prompt.includes("- holds the symbol that") ? GOOD_RULE : `\`\`\`js\n${BUGGY_RULE}\n\`\`\`` }),
    presenter: () => submit(PAGE),
    ...changes,
  };
  return (asked) => members[roleOf(asked)]!(asked);
}
