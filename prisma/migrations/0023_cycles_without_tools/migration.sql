-- AlterTable
ALTER TABLE "Tally" ADD COLUMN     "withoutTools" INTEGER NOT NULL DEFAULT 0;
