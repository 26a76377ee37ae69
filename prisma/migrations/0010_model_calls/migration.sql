-- AlterTable
ALTER TABLE "Spend" DROP COLUMN "reserved";

-- CreateTable
CREATE TABLE "Reservation" (
    "id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "traceId" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "scopes" TEXT[],
    "day" TEXT NOT NULL,
    "bound" BIGINT NOT NULL,
    "amount" BIGINT NOT NULL,
    "urgent" BOOLEAN NOT NULL,
    "waiting" BOOLEAN NOT NULL,
    "startedAt" TIMESTAMPTZ(6) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Reservation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelCall" (
    "id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "traceId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "scopes" TEXT[],
    "day" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "inputTokens" INTEGER NOT NULL DEFAULT 0,
    "cachedTokens" INTEGER NOT NULL DEFAULT 0,
    "outputTokens" INTEGER NOT NULL DEFAULT 0,
    "bound" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL,
    "assumed" BOOLEAN NOT NULL,
    "reply" TEXT,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ModelCall_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "ModelCall_key_idx" ON "ModelCall"("key");

-- CreateIndex
CREATE INDEX "ModelCall_model_endedAt_idx" ON "ModelCall"("model", "endedAt");

-- CreateIndex
CREATE INDEX "ModelCall_traceId_idx" ON "ModelCall"("traceId");

CREATE INDEX "ModelCall_overrun_idx" ON "ModelCall" (model, "endedAt") WHERE cost > bound AND NOT assumed;

-- Every call is paid by the scope "all", so finer locks would gain nothing, and a single one cannot deadlock.
CREATE FUNCTION lock_spend() RETURNS void LANGUAGE sql AS $$
  SELECT pg_advisory_xact_lock(hashtext('trading-floor spend'))
$$;

-- Turns a reservation into a charge. A null cost charges all that was held.
CREATE FUNCTION settle_call(
  call_id uuid, call_outcome text, call_cost bigint, input_tokens int, cached_tokens int, output_tokens int, call_reply text
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
  held "Reservation";
  settled "ModelCall";
  charged_before bigint := 0;
  assumed_before bigint := 0;
BEGIN
  PERFORM lock_spend();
  DELETE FROM "Reservation" WHERE id = call_id RETURNING * INTO held;
  IF held.waiting THEN RETURN 0; END IF;
  IF FOUND THEN
    INSERT INTO "ModelCall" (id, key, "traceId", model, scopes, day, outcome, "inputTokens", "cachedTokens",
      "outputTokens", bound, cost, assumed, reply, "startedAt", "endedAt")
    VALUES (call_id, held.key, held."traceId", held.model, held.scopes, held.day, call_outcome, input_tokens,
      cached_tokens, output_tokens, held.bound, coalesce(call_cost, held.amount), call_cost IS NULL, call_reply,
      held."startedAt", clock_timestamp())
    RETURNING * INTO settled;
  ELSE
    -- A worker that was taken for dead has woken with the true figures, or is repeating itself.
    SELECT cost, cost * assumed::int INTO charged_before, assumed_before FROM "ModelCall" WHERE id = call_id;
    IF NOT FOUND THEN RETURN 0; END IF;
    UPDATE "ModelCall" SET outcome = call_outcome, "inputTokens" = input_tokens, "cachedTokens" = cached_tokens,
      "outputTokens" = output_tokens, cost = coalesce(call_cost, cost), assumed = call_cost IS NULL, reply = call_reply
    WHERE id = call_id RETURNING * INTO settled;
  END IF;
  IF settled.cost <> charged_before THEN
    INSERT INTO "Spend" (scope, period, spent)
    SELECT scope, period, settled.cost - charged_before
    FROM unnest(settled.scopes) scope, unnest(ARRAY['total', settled.day]) period
    ON CONFLICT (scope, period) DO UPDATE SET spent = "Spend".spent + excluded.spent;
  END IF;
  IF settled.cost * settled.assumed::int <> assumed_before THEN
    INSERT INTO "Spend" (scope, period, spent)
    SELECT scope, 'assumed', settled.cost * settled.assumed::int - assumed_before FROM unnest(settled.scopes) scope
    ON CONFLICT (scope, period) DO UPDATE SET spent = "Spend".spent + excluded.spent;
  END IF;
  RETURN settled.cost;
END $$;

-- Answers with a verdict: granted, answered (already, under this key), capped, or wait (and ask again).
CREATE FUNCTION reserve_call(
  call_id uuid, call_key text, trace_id text, call_provider text, call_model text, payers text[], today text,
  call_bound bigint, is_urgent boolean, slots int, overall_cap bigint, lease interval
) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
  moment timestamptz;
  needed bigint := 0;
  tightest record;
  paid record;
  in_line_since timestamptz;
  must_wait boolean;
BEGIN
  PERFORM lock_spend();
  moment := clock_timestamp();
  -- An earlier attempt under this key belongs to a worker that died, or to one that has lost the run.
  PERFORM settle_call(id, 'lost', NULL, 0, 0, 0, NULL) FROM "Reservation"
  WHERE id <> call_id AND ("expiresAt" < moment OR key = call_key);
  DELETE FROM "Reservation" WHERE id = call_id RETURNING "startedAt" INTO in_line_since;
  in_line_since := coalesce(in_line_since, moment);

  SELECT reply, cost INTO paid FROM "ModelCall" WHERE key = call_key AND reply IS NOT NULL LIMIT 1;
  IF FOUND THEN RETURN json_build_object('verdict', 'answered', 'reply', paid.reply, 'cost', paid.cost::text); END IF;

  IF call_bound > 0 THEN
    SELECT call_bound + coalesce(max(cost - bound), 0) INTO needed FROM "ModelCall"
    WHERE model = call_model AND cost > bound AND NOT assumed AND "endedAt" > moment - interval '1 day';

    SELECT caps.*, used.spent, used.spent + needed > cap AS reached INTO tightest
    FROM (
      SELECT scope, label, period, cap FROM "Budget",
        LATERAL (VALUES ('total', "usdTotal"), (today, "usdPerDay")) limits (period, cap)
      WHERE scope = ANY (payers) AND cap IS NOT NULL
      UNION ALL SELECT 'all', NULL, today, overall_cap
    ) caps, LATERAL (
      SELECT coalesce((SELECT spent FROM "Spend" s WHERE s.scope = caps.scope AND s.period = caps.period), 0) AS spent
    ) used
    WHERE used.spent + needed + (
      SELECT coalesce(sum(amount), 0) FROM "Reservation" r
      WHERE NOT waiting AND caps.scope = ANY (r.scopes) AND caps.period IN ('total', r.day)
    ) > cap
    -- Name a cap that midnight will not lift before one that it will.
    ORDER BY reached DESC, (period = 'total' OR needed > cap) DESC, cap LIMIT 1;

    IF tightest.reached THEN
      RETURN json_build_object('verdict', 'capped', 'scope', tightest.scope, 'label', tightest.label,
        'daily', tightest.period <> 'total', 'cap', tightest.cap::text, 'spent', tightest.spent::text,
        'needed', needed::text);
    END IF;
    -- Only calls in flight stand in the way, and most will cost far less than they hold.
    IF FOUND THEN RETURN json_build_object('verdict', 'wait'); END IF;
  END IF;

  SELECT count(*) >= slots INTO must_wait FROM "Reservation"
  WHERE provider = call_provider
    AND (NOT waiting OR (NOT urgent, "startedAt") < (NOT is_urgent, in_line_since));
  INSERT INTO "Reservation" (id, key, "traceId", provider, model, scopes, day, bound, amount, urgent, waiting,
    "startedAt", "expiresAt")
  VALUES (call_id, call_key, trace_id, call_provider, call_model, payers, today, call_bound, needed, is_urgent, must_wait,
    CASE WHEN must_wait THEN in_line_since ELSE moment END,
    moment + CASE WHEN must_wait THEN interval '3 seconds' ELSE lease END);
  RETURN json_build_object('verdict', CASE WHEN must_wait THEN 'wait' ELSE 'granted' END);
END $$;
