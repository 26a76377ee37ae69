-- AlterTable
ALTER TABLE "Floor" ADD COLUMN     "archivedAt" TIMESTAMPTZ(3);

ALTER TABLE "Floor" ADD CONSTRAINT archived_floor_rests
  CHECK ("archivedAt" IS NULL OR (status <> 'running' AND "resumeAt" IS NULL));
