-- CreateTable
CREATE TABLE "Vendor" (
    "name" TEXT NOT NULL,
    "recentCalls" DOUBLE PRECISION[],
    "pausedUntil" TIMESTAMPTZ(3),
    "pausedFor" TEXT,
    "answeredAt" TIMESTAMPTZ(3),
    "problem" TEXT,

    CONSTRAINT "Vendor_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "VendorAnswer" (
    "vendor" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" JSONB,
    "fetchedAt" TIMESTAMPTZ(3),
    "leaseUntil" TIMESTAMPTZ(3),

    CONSTRAINT "VendorAnswer_pkey" PRIMARY KEY ("vendor","key")
);

-- CreateTable
CREATE TABLE "VendorBar" (
    "vendor" TEXT NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "open" DOUBLE PRECISION NOT NULL,
    "high" DOUBLE PRECISION NOT NULL,
    "low" DOUBLE PRECISION NOT NULL,
    "close" DOUBLE PRECISION NOT NULL,
    "volume" DOUBLE PRECISION NOT NULL,
    "finished" BOOLEAN NOT NULL,

    CONSTRAINT "VendorBar_pkey" PRIMARY KEY ("vendor","symbol","day")
);

-- CreateTable
CREATE TABLE "VendorTick" (
    "vendor" TEXT NOT NULL,
    "symbol" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "price" DOUBLE PRECISION NOT NULL,
    "low" DOUBLE PRECISION NOT NULL,
    "high" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "VendorTick_pkey" PRIMARY KEY ("vendor","symbol","at")
);

-- CreateTable
CREATE TABLE "VendorSplit" (
    "vendor" TEXT NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "from" INTEGER NOT NULL,
    "to" INTEGER NOT NULL,

    CONSTRAINT "VendorSplit_pkey" PRIMARY KEY ("vendor","symbol","day")
);

-- CreateTable
CREATE TABLE "VendorDividend" (
    "vendor" TEXT NOT NULL,
    "symbol" TEXT NOT NULL,
    "day" TEXT NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "VendorDividend_pkey" PRIMARY KEY ("vendor","symbol","day")
);
