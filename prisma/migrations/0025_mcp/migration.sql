-- CreateTable
CREATE TABLE "SeatToken" (
    "traderId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "issuedAt" TIMESTAMPTZ(3) NOT NULL,
    "minute" TIMESTAMPTZ(3),
    "minuteRequests" INTEGER NOT NULL DEFAULT 0,
    "cycleCalls" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "SeatToken_pkey" PRIMARY KEY ("traderId")
);

-- CreateTable
CREATE TABLE "ServerHealth" (
    "name" TEXT NOT NULL,
    "error" TEXT,
    "tools" JSONB NOT NULL DEFAULT '[]',
    "at" TIMESTAMPTZ(3),
    "asked" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "ServerHealth_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE UNIQUE INDEX "SeatToken_hash_key" ON "SeatToken"("hash");
