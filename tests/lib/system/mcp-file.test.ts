import { writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { mcpFilePath, readMcpFile } from "@/lib/system/mcp-file";
import { redact } from "@/lib/system/redact";

function read(file: object) {
  writeFileSync(mcpFilePath(), JSON.stringify(file, null, 2));
  return readMcpFile();
}

test.each([
  [{ a: { comand: "x" } }, 'line 4, mcpServers.a.comand: "comand" is not a known key; did you mean command?'],
  [{ a: {} }, "either a command or a url"],
  [{ a: { type: "sse", url: "http://127.0.0.1/sse" } }, "use stdio or http"],
  [{ a: { url: "file:///notes" } }, "starts with http"],
  [{ "a/b": { command: "x" } }, "no comma, slash"],
  [{ a: { command: "x", env: { KEY: `$\{UNSET}` } } }, "the variable UNSET is not set"],
])("%j is refused", async (mcpServers, message) => {
  expect(await read({ mcpServers })).toMatchObject({ refusal: { message: expect.stringContaining(message) } });
});

test("another program's file is read, with variables filled in", async () => {
  vi.stubEnv("NOTES", "/srv/notes");
  const file = await read({
    inputs: [],
    servers: { a: { command: "x", args: [`$\{env:NOTES}`, 8], autoApprove: [] } },
  });
  expect(file.ok && file.value.get("a")).toMatchObject({ args: ["/srv/notes", "8"] });
});

test("comments are no part of a value, and a disabled entry is not read", async () => {
  writeFileSync(
    mcpFilePath(),
    `{ "mcpServers": { /* two
      servers */
      "a": { "command": "node", // the "binary"
        "args": ["a.js", // script
          "http://x/y // z", "/* data */"] },
      "b": { "type": "sse", "env": { "K": "$\{UNSET}" }, "disabled": true } } }`,
  );
  const file = await readMcpFile();
  expect(file.ok && Object.fromEntries(file.value)).toMatchObject({
    a: { command: "node", args: ["a.js", "http://x/y // z", "/* data */"] },
    b: { disabled: true },
  });
});

test("secrets are known wherever they are written, and ordinary values are not taken for them", async () => {
  await read({
    mcpServers: {
      a: {
        command: "x",
        args: ["--api-key", "firstsecret", "--token=secondsecret", "postgres://me:thirdsecret@db/x", "/srv/notes"],
        env: { API_KEY: "fourthsecret", LOGIN: "5th-s3cret", MODE: "production" },
      },
      b: { url: "http://127.0.0.1/mcp?apiKey=sixthsecret", headers: { Authorization: "Bearer seventhsecret" } },
    },
  });
  const secrets = "firstsecret secondsecret thirdsecret fourthsecret 5th-s3cret sixthsecret seventhsecret";
  expect(new Set(redact(secrets).split(" "))).toEqual(new Set(["[redacted]"]));
  expect(redact("production in /srv/notes")).toBe("production in /srv/notes");
});
