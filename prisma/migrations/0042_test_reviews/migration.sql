-- AlterTable
ALTER TABLE "QuantProject" ADD COLUMN     "review" JSONB;
