-- CreateEnum
CREATE TYPE "DeskRunStatus" AS ENUM ('running', 'completed', 'failed', 'cancelled');

-- CreateTable
CREATE TABLE "DeskRun" (
    "id" TEXT NOT NULL,
    "desk" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "choice" JSONB NOT NULL,
    "input" JSONB NOT NULL,
    "status" "DeskRunStatus" NOT NULL DEFAULT 'running',
    "error" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "DeskRun_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "DeskRun_status_idx" ON "DeskRun"("status");

-- CreateIndex
CREATE INDEX "DeskRun_desk_id_idx" ON "DeskRun"("desk", "id");
