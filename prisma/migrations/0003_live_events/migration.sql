-- floor_events carries a floor's id whenever its screen should change; floor_work wakes the workers.

-- Taken before any id is drawn and held to the commit, so log ids become visible in order.
CREATE FUNCTION serialise_log() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('trading-floor log'));
  RETURN NULL;
END $$;
CREATE TRIGGER serialise_log BEFORE INSERT ON "LogLine" FOR EACH STATEMENT EXECUTE FUNCTION serialise_log();

-- The arguments are the channel and the column to send.
CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify(TG_ARGV[0], to_jsonb(NEW) ->> TG_ARGV[1]);
  RETURN NULL;
END $$;
CREATE TRIGGER announce AFTER INSERT ON "LogLine"
  FOR EACH ROW WHEN (NEW."floorId" IS NOT NULL) EXECUTE FUNCTION announce('floor_events', 'floorId');
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON "Floor"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'id');
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON "Trader"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'floorId');
CREATE TRIGGER announce AFTER UPDATE OF status ON "Cycle"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_events', 'floorId');
CREATE TRIGGER wake_workers AFTER INSERT OR UPDATE OF status ON "Floor"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_work', 'id');
CREATE TRIGGER wake_workers AFTER INSERT OR UPDATE OF status ON "Cycle"
  FOR EACH ROW EXECUTE FUNCTION announce('floor_work', 'floorId');
