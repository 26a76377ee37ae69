// `start`, with the dashboard reloading in place and the worker restarting whenever its code changes.
import { context } from "esbuild";
import { BUNDLE } from "./bundle";

await (await context(BUNDLE)).watch();
process.argv.splice(2, 0, "start", "--dev");
await import("@/cli/main");
