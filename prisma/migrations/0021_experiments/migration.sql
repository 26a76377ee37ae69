-- CreateEnum
CREATE TYPE "ExperimentStatus" AS ENUM ('running', 'stopped', 'finished', 'cancelled');

-- CreateEnum
CREATE TYPE "TrialStatus" AS ENUM ('waiting', 'playing', 'scored');

-- CreateTable
CREATE TABLE "Experiment" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "spec" JSONB NOT NULL,
    "status" "ExperimentStatus" NOT NULL DEFAULT 'stopped',
    "holdReason" TEXT,
    "resumeAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Experiment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Trial" (
    "floorId" TEXT NOT NULL,
    "experimentId" TEXT NOT NULL,
    "period" INTEGER NOT NULL,
    "repeat" INTEGER NOT NULL,
    "status" "TrialStatus" NOT NULL DEFAULT 'waiting',
    "outcome" JSONB,

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("floorId")
);

-- CreateTable
CREATE TABLE "Judgement" (
    "cycleId" TEXT NOT NULL,
    "experimentId" TEXT NOT NULL,
    "traderId" TEXT NOT NULL,
    "workerId" INTEGER,
    "traceId" TEXT,
    "score" INTEGER,
    "reason" TEXT,

    CONSTRAINT "Judgement_pkey" PRIMARY KEY ("cycleId")
);

-- CreateIndex
CREATE UNIQUE INDEX "Experiment_name_key" ON "Experiment"("name");

-- CreateIndex
CREATE INDEX "Trial_experimentId_status_idx" ON "Trial"("experimentId", "status");

-- CreateIndex
CREATE INDEX "Judgement_experimentId_idx" ON "Judgement"("experimentId");

-- CreateIndex
CREATE INDEX "Judgement_traceId_idx" ON "Judgement"("traceId");

-- AddForeignKey
ALTER TABLE "Trial" ADD CONSTRAINT "Trial_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_experimentId_fkey" FOREIGN KEY ("experimentId") REFERENCES "Experiment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
