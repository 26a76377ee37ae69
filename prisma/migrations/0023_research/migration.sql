-- CreateTable
CREATE TABLE "Report" (
    "id" TEXT NOT NULL,
    "traceId" TEXT NOT NULL,
    "question" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "reach" TEXT NOT NULL DEFAULT '',
    "summary" TEXT,
    "markdown" TEXT,
    "details" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Report_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReportSearch" (
    "reportId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "reason" TEXT NOT NULL,
    "query" TEXT NOT NULL,
    "sources" INTEGER,
    "error" TEXT,

    CONSTRAINT "ReportSearch_pkey" PRIMARY KEY ("reportId","number")
);

-- CreateTable
CREATE TABLE "Lessons" (
    "accountId" TEXT NOT NULL,
    "items" JSONB NOT NULL DEFAULT '[]',
    "reviewedAt" TIMESTAMPTZ(3) NOT NULL,
    "cycleId" TEXT NOT NULL,
    "kept" BOOLEAN NOT NULL,

    CONSTRAINT "Lessons_pkey" PRIMARY KEY ("accountId")
);

-- CreateIndex
CREATE INDEX "Report_createdAt_idx" ON "Report"("createdAt");

-- AddForeignKey
ALTER TABLE "ReportSearch" ADD CONSTRAINT "ReportSearch_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;
