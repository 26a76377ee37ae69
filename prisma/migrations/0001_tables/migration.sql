-- CreateSchema
CREATE SCHEMA IF NOT EXISTS "public";

-- CreateEnum
CREATE TYPE "FloorStatus" AS ENUM ('running', 'stopped', 'finished');

-- CreateEnum
CREATE TYPE "Author" AS ENUM ('original', 'trader', 'operator');

-- CreateEnum
CREATE TYPE "EntryKind" AS ENUM ('deposit', 'withdrawal', 'buy', 'sell', 'dividend', 'split');

-- CreateEnum
CREATE TYPE "OrderSide" AS ENUM ('buy', 'sell');

-- CreateEnum
CREATE TYPE "OrderStatus" AS ENUM ('open', 'filled', 'cancelled', 'expired', 'refused');

-- CreateEnum
CREATE TYPE "CycleMode" AS ENUM ('trade', 'rebalance');

-- CreateEnum
CREATE TYPE "CycleStatus" AS ENUM ('running', 'paused', 'completed', 'failed', 'interrupted');

-- CreateEnum
CREATE TYPE "ApprovalStatus" AS ENUM ('pending', 'approved', 'rejected', 'expired');

-- CreateEnum
CREATE TYPE "SpanKind" AS ENUM ('trace', 'agent', 'model', 'tool', 'guardrail');

-- CreateEnum
CREATE TYPE "LogKind" AS ENUM ('trace', 'agent', 'tool', 'model', 'response', 'account');

-- CreateTable
CREATE TABLE "Dataset" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "adjusted" BOOLEAN NOT NULL,
    "hash" TEXT NOT NULL,
    "symbols" TEXT[],
    "bars" INTEGER NOT NULL,
    "from" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Dataset_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DatasetBar" (
    "datasetId" INTEGER NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "open" BIGINT NOT NULL,
    "high" BIGINT NOT NULL,
    "low" BIGINT NOT NULL,
    "close" BIGINT NOT NULL,
    "volume" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "DatasetBar_pkey" PRIMARY KEY ("datasetId","symbol","day")
);

-- CreateTable
CREATE TABLE "DatasetSplit" (
    "datasetId" INTEGER NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "from" INTEGER NOT NULL,
    "to" INTEGER NOT NULL,

    CONSTRAINT "DatasetSplit_pkey" PRIMARY KEY ("datasetId","symbol","day")
);

-- CreateTable
CREATE TABLE "DatasetDividend" (
    "datasetId" INTEGER NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "amount" BIGINT NOT NULL,

    CONSTRAINT "DatasetDividend_pkey" PRIMARY KEY ("datasetId","symbol","day")
);

-- CreateTable
CREATE TABLE "DatasetNews" (
    "id" SERIAL NOT NULL,
    "datasetId" INTEGER NOT NULL,
    "publishedAt" TIMESTAMPTZ(3) NOT NULL,
    "symbols" TEXT[],
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "url" TEXT,

    CONSTRAINT "DatasetNews_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DatasetFiling" (
    "datasetId" INTEGER NOT NULL,
    "symbol" TEXT NOT NULL,
    "periodEnd" TEXT NOT NULL,
    "filed" TEXT NOT NULL,
    "revenue" DOUBLE PRECISION,
    "operatingIncome" DOUBLE PRECISION,
    "netIncome" DOUBLE PRECISION,
    "epsDiluted" DOUBLE PRECISION,
    "assets" DOUBLE PRECISION,
    "liabilities" DOUBLE PRECISION,
    "equity" DOUBLE PRECISION,
    "operatingCashFlow" DOUBLE PRECISION,

    CONSTRAINT "DatasetFiling_pkey" PRIMARY KEY ("datasetId","symbol","periodEnd","filed")
);

-- CreateTable
CREATE TABLE "Floor" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "status" "FloorStatus" NOT NULL DEFAULT 'stopped',
    "holdReason" TEXT,
    "resumeAt" TIMESTAMPTZ(3),
    "clock" TIMESTAMPTZ(3),
    "nextRoundAt" TIMESTAMPTZ(3),
    "rounds" INTEGER NOT NULL DEFAULT 0,
    "benchmark" JSONB,
    "valuedAt" TIMESTAMPTZ(3),
    "sharedPayers" TEXT[],
    "listed" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Floor_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MissedRounds" (
    "floorId" TEXT NOT NULL,
    "from" TIMESTAMPTZ(3) NOT NULL,
    "to" TIMESTAMPTZ(3) NOT NULL,
    "count" INTEGER NOT NULL,

    CONSTRAINT "MissedRounds_pkey" PRIMARY KEY ("floorId","from")
);

-- CreateTable
CREATE TABLE "Trader" (
    "id" TEXT NOT NULL,
    "floorId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "seat" INTEGER NOT NULL,
    "spec" JSONB NOT NULL,
    "strategy" TEXT NOT NULL,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "pauseReason" TEXT,
    "resumeAt" TIMESTAMPTZ(3),
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Trader_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "StrategyVersion" (
    "id" SERIAL NOT NULL,
    "traderId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "author" "Author" NOT NULL,
    "reason" TEXT,
    "key" TEXT,
    "cycleId" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "StrategyVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Account" (
    "id" TEXT NOT NULL,
    "traderId" TEXT NOT NULL,
    "openedAt" TIMESTAMPTZ(3) NOT NULL,
    "archivedAt" TIMESTAMPTZ(3),
    "cash" BIGINT NOT NULL DEFAULT 0,
    "netDeposits" BIGINT NOT NULL DEFAULT 0,
    "realised" BIGINT NOT NULL DEFAULT 0,
    "costsPaid" BIGINT NOT NULL DEFAULT 0,
    "dividends" BIGINT NOT NULL DEFAULT 0,
    "traded" BIGINT NOT NULL DEFAULT 0,
    "fills" INTEGER NOT NULL DEFAULT 0,
    "sales" INTEGER NOT NULL DEFAULT 0,
    "wins" INTEGER NOT NULL DEFAULT 0,
    "baseGrowth" DOUBLE PRECISION NOT NULL DEFAULT 1,
    "baseValue" BIGINT NOT NULL,
    "peakGrowth" DOUBLE PRECISION NOT NULL DEFAULT 1,
    "maxDrawdown" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "settledTo" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Account_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Position" (
    "accountId" TEXT NOT NULL,
    "symbol" TEXT NOT NULL,
    "quantity" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL,
    "changedAt" TIMESTAMPTZ(3) NOT NULL,
    "mark" BIGINT NOT NULL,
    "markAt" TIMESTAMPTZ(3) NOT NULL,
    "stale" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Position_pkey" PRIMARY KEY ("accountId","symbol")
);

-- CreateTable
CREATE TABLE "LedgerEntry" (
    "id" BIGSERIAL NOT NULL,
    "accountId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "kind" "EntryKind" NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "symbol" TEXT,
    "cash" BIGINT NOT NULL,
    "quantity" BIGINT NOT NULL,
    "cost" BIGINT NOT NULL,
    "price" BIGINT,
    "marketPrice" BIGINT,
    "fees" BIGINT NOT NULL,
    "note" TEXT,
    "orderId" TEXT,
    "cycleId" TEXT,
    "spanId" TEXT,

    CONSTRAINT "LedgerEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Order" (
    "id" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "side" "OrderSide" NOT NULL,
    "symbol" TEXT NOT NULL,
    "quantity" BIGINT,
    "amount" BIGINT,
    "limitPrice" BIGINT,
    "stopPrice" BIGINT,
    "reserved" BIGINT NOT NULL,
    "notional" BIGINT NOT NULL,
    "rationale" TEXT NOT NULL,
    "status" "OrderStatus" NOT NULL,
    "code" TEXT,
    "outcome" TEXT NOT NULL,
    "placedAt" TIMESTAMPTZ(3) NOT NULL,
    "basisAt" TIMESTAMPTZ(3) NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "cycleId" TEXT,
    "spanId" TEXT,

    CONSTRAINT "Order_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Cycle" (
    "id" TEXT NOT NULL,
    "floorId" TEXT NOT NULL,
    "traderId" TEXT NOT NULL,
    "accountId" TEXT NOT NULL,
    "round" INTEGER NOT NULL,
    "mode" "CycleMode" NOT NULL,
    "model" TEXT NOT NULL,
    "status" "CycleStatus" NOT NULL DEFAULT 'running',
    "workerId" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "deadline" TIMESTAMPTZ(3),
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),
    "appraisal" TEXT,
    "flag" TEXT,
    "error" TEXT,

    CONSTRAINT "Cycle_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Tally" (
    "accountId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "completed" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "interrupted" INTEGER NOT NULL DEFAULT 0,
    "orders" INTEGER NOT NULL DEFAULT 0,
    "ordersRefused" INTEGER NOT NULL DEFAULT 0,
    "toolCalls" INTEGER NOT NULL DEFAULT 0,
    "badToolCalls" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Tally_pkey" PRIMARY KEY ("accountId","model")
);

-- CreateTable
CREATE TABLE "Valuation" (
    "seriesId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "value" BIGINT NOT NULL,
    "growth" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "Valuation_pkey" PRIMARY KEY ("seriesId","at")
);

-- CreateTable
CREATE TABLE "DailyValue" (
    "seriesId" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "value" BIGINT NOT NULL,
    "growth" DOUBLE PRECISION NOT NULL,
    "lowGrowth" DOUBLE PRECISION NOT NULL,
    "highGrowth" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "DailyValue_pkey" PRIMARY KEY ("seriesId","day")
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT NOT NULL,
    "traderId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "request" JSONB NOT NULL,
    "summary" TEXT NOT NULL,
    "status" "ApprovalStatus" NOT NULL DEFAULT 'pending',
    "note" TEXT,
    "outcome" TEXT,
    "cycleId" TEXT,
    "spanId" TEXT,
    "readBy" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "decidedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Budget" (
    "scope" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "usdPerDay" BIGINT,
    "usdTotal" BIGINT,

    CONSTRAINT "Budget_pkey" PRIMARY KEY ("scope")
);

-- CreateTable
CREATE TABLE "Spend" (
    "scope" TEXT NOT NULL,
    "period" TEXT NOT NULL,
    "spent" BIGINT NOT NULL DEFAULT 0,
    "reserved" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "Spend_pkey" PRIMARY KEY ("scope","period")
);

-- CreateTable
CREATE TABLE "Span" (
    "traceId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "parentId" TEXT,
    "position" INTEGER NOT NULL,
    "kind" "SpanKind" NOT NULL,
    "name" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),
    "input" TEXT,
    "output" TEXT,
    "error" TEXT,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cost" BIGINT,

    CONSTRAINT "Span_pkey" PRIMARY KEY ("traceId","id")
);

-- CreateTable
CREATE TABLE "LogLine" (
    "id" BIGSERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "floorId" TEXT,
    "traderId" TEXT,
    "traceId" TEXT,
    "spanId" TEXT,
    "kind" "LogKind" NOT NULL,
    "text" TEXT NOT NULL,
    "isError" BOOLEAN NOT NULL DEFAULT false,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "loggedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "LogLine_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Dataset_name_id_idx" ON "Dataset"("name", "id");

-- CreateIndex
CREATE INDEX "DatasetNews_datasetId_publishedAt_idx" ON "DatasetNews"("datasetId", "publishedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Floor_name_key" ON "Floor"("name");

-- CreateIndex
CREATE INDEX "Floor_status_idx" ON "Floor"("status");

-- CreateIndex
CREATE UNIQUE INDEX "Trader_floorId_seat_key" ON "Trader"("floorId", "seat");

-- CreateIndex
CREATE UNIQUE INDEX "StrategyVersion_key_key" ON "StrategyVersion"("key");

-- CreateIndex
CREATE INDEX "StrategyVersion_traderId_id_idx" ON "StrategyVersion"("traderId", "id");

-- CreateIndex
CREATE INDEX "Account_traderId_idx" ON "Account"("traderId");

-- CreateIndex
CREATE INDEX "LedgerEntry_accountId_id_idx" ON "LedgerEntry"("accountId", "id");

-- CreateIndex
CREATE INDEX "LedgerEntry_accountId_at_idx" ON "LedgerEntry"("accountId", "at");

-- CreateIndex
CREATE INDEX "LedgerEntry_cycleId_idx" ON "LedgerEntry"("cycleId");

-- CreateIndex
CREATE UNIQUE INDEX "LedgerEntry_accountId_key_key" ON "LedgerEntry"("accountId", "key");

-- CreateIndex
CREATE INDEX "Order_accountId_status_idx" ON "Order"("accountId", "status");

-- CreateIndex
CREATE INDEX "Order_accountId_placedAt_idx" ON "Order"("accountId", "placedAt");

-- CreateIndex
CREATE INDEX "Order_cycleId_idx" ON "Order"("cycleId");

-- CreateIndex
CREATE UNIQUE INDEX "Order_accountId_key_key" ON "Order"("accountId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Order_accountId_number_key" ON "Order"("accountId", "number");

-- CreateIndex
CREATE INDEX "Cycle_floorId_status_idx" ON "Cycle"("floorId", "status");

-- CreateIndex
CREATE UNIQUE INDEX "Cycle_traderId_round_key" ON "Cycle"("traderId", "round");

-- CreateIndex
CREATE UNIQUE INDEX "Approval_key_key" ON "Approval"("key");

-- CreateIndex
CREATE INDEX "Approval_status_createdAt_idx" ON "Approval"("status", "createdAt");

-- CreateIndex
CREATE INDEX "Approval_traderId_readBy_idx" ON "Approval"("traderId", "readBy");

-- CreateIndex
CREATE INDEX "Span_startedAt_idx" ON "Span"("startedAt");

-- CreateIndex
CREATE UNIQUE INDEX "LogLine_key_key" ON "LogLine"("key");

-- CreateIndex
CREATE INDEX "LogLine_floorId_id_idx" ON "LogLine"("floorId", "id");

-- CreateIndex
CREATE INDEX "LogLine_traderId_id_idx" ON "LogLine"("traderId", "id");

-- AddForeignKey
ALTER TABLE "MissedRounds" ADD CONSTRAINT "MissedRounds_floorId_fkey" FOREIGN KEY ("floorId") REFERENCES "Floor"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Trader" ADD CONSTRAINT "Trader_floorId_fkey" FOREIGN KEY ("floorId") REFERENCES "Floor"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StrategyVersion" ADD CONSTRAINT "StrategyVersion_traderId_fkey" FOREIGN KEY ("traderId") REFERENCES "Trader"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Account" ADD CONSTRAINT "Account_traderId_fkey" FOREIGN KEY ("traderId") REFERENCES "Trader"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Position" ADD CONSTRAINT "Position_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LedgerEntry" ADD CONSTRAINT "LedgerEntry_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Order" ADD CONSTRAINT "Order_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Cycle" ADD CONSTRAINT "Cycle_floorId_fkey" FOREIGN KEY ("floorId") REFERENCES "Floor"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Cycle" ADD CONSTRAINT "Cycle_traderId_fkey" FOREIGN KEY ("traderId") REFERENCES "Trader"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Tally" ADD CONSTRAINT "Tally_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_traderId_fkey" FOREIGN KEY ("traderId") REFERENCES "Trader"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
