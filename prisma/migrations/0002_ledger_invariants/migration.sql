-- The database holds the same invariants as lib/domain, so no code path can break the books.

CREATE UNIQUE INDEX one_open_account ON "Account" ("traderId") WHERE "archivedAt" IS NULL;
CREATE UNIQUE INDEX one_open_cycle ON "Cycle" ("traderId") WHERE status IN ('running', 'paused');
CREATE UNIQUE INDEX one_trader_per_name ON "Trader" ("floorId", lower(name)) WHERE "removedAt" IS NULL;
CREATE UNIQUE INDEX one_floor_per_name ON "Floor" (lower(name));
CREATE UNIQUE INDEX one_fill_per_order ON "LedgerEntry" ("orderId");

ALTER TABLE "Account" ADD CONSTRAINT cash_is_not_negative CHECK (cash >= 0);
ALTER TABLE "Position" ADD CONSTRAINT no_short_sales CHECK (quantity >= 0 AND cost >= 0 AND (quantity > 0 OR cost = 0));
ALTER TABLE "Order" ADD CONSTRAINT reserve_is_not_negative CHECK (reserved >= 0);
ALTER TABLE "LedgerEntry" ADD CONSTRAINT entry_fits_its_kind CHECK (coalesce(fees >= 0 AND CASE kind
  WHEN 'deposit' THEN cash > 0 AND quantity = 0 AND cost = 0 AND symbol IS NULL
  WHEN 'withdrawal' THEN cash < 0 AND quantity = 0 AND cost = 0 AND symbol IS NULL
  WHEN 'buy' THEN cash < 0 AND quantity > 0 AND cost = -cash AND price >= "marketPrice" AND "marketPrice" > 0
  WHEN 'sell' THEN cash >= 0 AND quantity < 0 AND cost <= 0 AND price <= "marketPrice" AND "marketPrice" > 0
  WHEN 'dividend' THEN cash > 0 AND quantity = 0 AND cost = 0 AND symbol IS NOT NULL
  WHEN 'split' THEN cash = 0 AND cost <= 0 AND symbol IS NOT NULL
END, false));

-- Writing an entry is the only way to change an account's totals or a position's size.
CREATE FUNCTION post_entry() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  is_fill boolean := NEW.kind IN ('buy', 'sell');
  profit bigint := CASE WHEN NEW.kind IN ('sell', 'split') THEN NEW.cash + NEW.cost ELSE 0 END;
BEGIN
  UPDATE "Account" SET
    cash = cash + NEW.cash,
    "netDeposits" = "netDeposits" + CASE WHEN NEW.symbol IS NULL THEN NEW.cash ELSE 0 END,
    realised = realised + profit,
    "costsPaid" = "costsPaid" + NEW.fees,
    dividends = dividends + CASE WHEN NEW.kind = 'dividend' THEN NEW.cash ELSE 0 END,
    traded = traded + CASE WHEN is_fill THEN abs(NEW.cash) ELSE 0 END,
    fills = fills + is_fill::int,
    sales = sales + (NEW.kind = 'sell')::int,
    wins = wins + (NEW.kind = 'sell' AND profit > 0)::int
  WHERE id = NEW."accountId" AND "archivedAt" IS NULL;
  IF NOT FOUND THEN RAISE EXCEPTION 'An archived account takes no entries.'; END IF;

  IF is_fill OR NEW.kind = 'split' THEN
    UPDATE "Position" SET
      quantity = quantity + NEW.quantity,
      cost = cost + NEW.cost,
      "changedAt" = greatest("changedAt", NEW.at),
      mark = NEW."marketPrice",
      "markAt" = CASE WHEN is_fill THEN NEW.at ELSE "markAt" END,
      stale = stale AND NOT is_fill
    WHERE "accountId" = NEW."accountId" AND symbol = NEW.symbol;
    IF NOT FOUND THEN
      INSERT INTO "Position" ("accountId", symbol, quantity, cost, "changedAt", mark, "markAt")
      VALUES (NEW."accountId", NEW.symbol, NEW.quantity, NEW.cost, NEW.at, NEW."marketPrice", NEW.at);
    END IF;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER post_entry AFTER INSERT ON "LedgerEntry" FOR EACH ROW EXECUTE FUNCTION post_entry();

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The books change only by adding a ledger entry (% on %).', TG_OP, TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "LedgerEntry"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER totals_follow_ledger
  BEFORE UPDATE OF cash, "netDeposits", realised, "costsPaid", dividends, traded, fills, sales, wins ON "Account"
  FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_change();
CREATE TRIGGER size_follows_ledger BEFORE INSERT OR DELETE OR UPDATE OF quantity, cost ON "Position"
  FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_change();
