import { withSession } from "@/lib/db/session";

/** A running floor with one trader, a deposit, a buy, a finished cycle and a paused one. */
export const writeBooks = (url: string, floor = "kept") =>
  withSession(url, (client) =>
    client.query(`
      INSERT INTO "Floor" (id, name, settings, status) VALUES ('f', '${floor}', '{"a": [1, "\\u00e9"]}', 'running');
      INSERT INTO "Trader" (id, "floorId", name, seat, spec, strategy)
        VALUES ('t', 'f', 'Zoë 📈', 0, '{}', E'tab\\t quote'' line\\n\\\\.\\n\\\\N');
      INSERT INTO "Account" (id, "traderId", "openedAt", "baseValue", "settledTo", "peakGrowth")
        VALUES ('a', 't', '2025-03-03', 0, '2025-03-03', 0.1::float8 + 0.2);
      INSERT INTO "LedgerEntry" ("accountId", key, kind, at, symbol, cash, quantity, cost, price, "marketPrice", fees)
        VALUES ('a', '1', 'deposit', '2025-03-03', NULL, 9007199254740993, 0, 0, NULL, NULL, 0),
               ('a', '2', 'buy', '2025-03-03', 'JPM', -100, 1, 100, 100, 100, 0);
      INSERT INTO "Cycle" (id, "floorId", "traderId", "accountId", round, mode, model, status, at)
        VALUES ('done', 'f', 't', 'a', 1, 'trade', 'rule/x', 'completed', '2025-03-03'),
               ('held', 'f', 't', 'a', 2, 'rebalance', 'rule/x', 'paused', '2025-03-04')`),
  );
