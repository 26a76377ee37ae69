-- AlterTable
ALTER TABLE "Cycle" ADD COLUMN     "promptVersion" INTEGER;
