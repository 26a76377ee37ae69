// Installs the packages of package-lock.json unless they are there. Plain JavaScript: it runs before tsx exists.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});

const installed = packagesIn("node_modules/.package-lock.json");
const isMissing = ([path, { version, optional }]) => path !== "" && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn("package-lock.json")).some(isMissing)) {
  console.error("Installing packages...");
  // Under `npm install --global` from a git URL, npm's own settings would send these to the global folder.
  const here = "--global=false --prefix=.";
  execSync(`npm ci ${here} --ignore-scripts --include=dev --include=optional --no-audit --no-fund --loglevel=error`, {
    stdio: ["ignore", 2, 2],
  });
}
