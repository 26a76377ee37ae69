-- CreateTable
CREATE TABLE "CycleOpening" (
    "cycleId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "briefing" JSONB NOT NULL,
    "account" JSONB NOT NULL,
    "savedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CycleOpening_pkey" PRIMARY KEY ("cycleId")
);

-- CreateTable
CREATE TABLE "Opinion" (
    "id" TEXT NOT NULL,
    "cycleId" TEXT NOT NULL,
    "decisions" JSONB NOT NULL DEFAULT '[]',
    "appraisal" TEXT,

    CONSTRAINT "Opinion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Opinion_cycleId_idx" ON "Opinion"("cycleId");
