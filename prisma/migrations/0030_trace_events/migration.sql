-- A trace that belongs to no floor announces its lines under its own id.
CREATE TRIGGER announce_trace AFTER INSERT ON "LogLine"
  FOR EACH ROW WHEN (NEW."floorId" IS NULL AND NEW."traceId" IS NOT NULL)
  EXECUTE FUNCTION announce('floor_events', 'traceId');
