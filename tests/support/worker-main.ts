import { startWorker } from "@/agents/worker/worker";
import { connect } from "@/lib/db/connect";

connect(process.env.DATABASE_URL!);
await startWorker();
process.on("disconnect", () => process.exit());
process.on("message", () => {
  gc!();
  process.send!(process.memoryUsage());
});
process.send!("ready");
