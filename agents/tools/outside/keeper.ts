/**
 * Runs between a worker and a server, as `node -e`. The server gets a process group of its own, which is ended when
 * this one's stdin closes: so neither a hung server nor what it started outlives a worker, even one that was killed.
 */
export const KEEPER = `
const [command, ...args] = process.argv.slice(1);
const server = require("node:child_process").spawn(command, args, { detached: true, stdio: ["pipe", 1, 2] });
const signal = (name) => { try { process.kill(-server.pid, name); } catch {} };
const finish = () => { signal("SIGKILL"); process.exit(); };
const stop = () => { server.stdin.end(); signal("SIGTERM"); setTimeout(finish, 1000); };
server.on("exit", finish).on("error", ({ code }) => {
  console.error(code === "ENOENT" ? command + " was not found" : command + " cannot be run (" + code + ")");
  finish();
});
server.stdin.on("error", () => {});
process.stdin.on("data", (bytes) => server.stdin.write(bytes)).on("close", stop);
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, stop);
`;
