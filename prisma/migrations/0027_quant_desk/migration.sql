-- CreateEnum
CREATE TYPE "QuantPeriod" AS ENUM ('seen', 'later');

-- CreateTable
CREATE TABLE "QuantProject" (
    "id" TEXT NOT NULL,
    "team" JSONB NOT NULL,
    "periods" JSONB NOT NULL,
    "market" TEXT NOT NULL,
    "laterFrom" TEXT NOT NULL,
    "laterTo" TEXT NOT NULL,
    "origin" JSONB,
    "briefing" TEXT NOT NULL,
    "design" JSONB,
    "tests" TEXT,
    "page" JSONB,

    CONSTRAINT "QuantProject_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "QuantAttempt" (
    "projectId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "code" TEXT NOT NULL,
    "results" JSONB NOT NULL,
    "problem" TEXT,
    "ref" TEXT,
    "params" JSONB NOT NULL,

    CONSTRAINT "QuantAttempt_pkey" PRIMARY KEY ("projectId","number")
);

-- CreateTable
CREATE TABLE "QuantBacktest" (
    "projectId" TEXT NOT NULL,
    "period" "QuantPeriod" NOT NULL,
    "setting" TEXT NOT NULL,
    "result" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "QuantBacktest_pkey" PRIMARY KEY ("projectId","period","setting")
);

-- CreateIndex
CREATE INDEX "QuantProject_market_idx" ON "QuantProject"("market");

-- AddForeignKey
ALTER TABLE "QuantAttempt" ADD CONSTRAINT "QuantAttempt_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "QuantProject"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "QuantBacktest" ADD CONSTRAINT "QuantBacktest_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "QuantProject"("id") ON DELETE CASCADE ON UPDATE CASCADE;
