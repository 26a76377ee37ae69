-- CreateTable
CREATE TABLE "Chat" (
    "id" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL DEFAULT '',
    "summarised" INTEGER NOT NULL DEFAULT 0,
    "askedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Chat_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChatTurn" (
    "id" TEXT NOT NULL,
    "chatId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "specialist" TEXT,
    "answer" TEXT NOT NULL DEFAULT '',
    "sources" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "ChatTurn_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChatQuery" (
    "turnId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "exhibit" JSONB NOT NULL,

    CONSTRAINT "ChatQuery_pkey" PRIMARY KEY ("turnId","number")
);

-- CreateIndex
CREATE INDEX "Chat_askedAt_idx" ON "Chat"("askedAt");

-- CreateIndex
CREATE UNIQUE INDEX "ChatTurn_chatId_number_key" ON "ChatTurn"("chatId", "number");

-- AddForeignKey
ALTER TABLE "ChatTurn" ADD CONSTRAINT "ChatTurn_chatId_fkey" FOREIGN KEY ("chatId") REFERENCES "Chat"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ChatQuery" ADD CONSTRAINT "ChatQuery_turnId_fkey" FOREIGN KEY ("turnId") REFERENCES "ChatTurn"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Whoever watches an answer being written is told of each change to it.
CREATE TRIGGER announce_answer AFTER UPDATE ON "ChatTurn"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'id');
CREATE TRIGGER announce_query AFTER INSERT ON "ChatQuery"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'turnId');
CREATE TRIGGER announce_end AFTER UPDATE ON "DeskRun"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'id');
