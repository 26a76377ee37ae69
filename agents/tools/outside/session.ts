// One connection to an outside server.
import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ok, type Result, refuse } from "@/lib/domain/result";
import type { ServerConfig } from "@/lib/system/mcp-file";
import { floorHome } from "@/lib/system/paths";
import { plainLine } from "@/lib/system/plain-text";
import { redact } from "@/lib/system/redact";
import { IDENTITY, type ToolReply } from "../tool";
import { KEEPER } from "./keeper";

export interface ListedTool {
  name: string;
  description: string;
  parameters: object;
}

const MAX_DESCRIPTION_CHARS = 1000;
const MAX_FAULT_CHARS = 300;
const STDERR_KEPT_CHARS = 20_000;

function textOf({ content, structuredContent }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return part.type === "resource_link" ? `${part.name}: ${part.uri}` : `[${part.type} left out]`;
  });
  return parts.join("\n") || JSON.stringify(structuredContent ?? {});
}

/** A refusal from any method means that the connection is no more use. */
export class Session {
  private client?: Client;
  private stderr = "";
  private closed = false;

  constructor(
    private readonly config: ServerConfig,
    private readonly onLost: (reason: string) => void,
  ) {}

  async listTools(): Promise<Result<ListedTool[]>> {
    try {
      const client = this.client ?? (await this.connect());
      const { tools } = client.getServerCapabilities()?.tools
        ? await client.listTools(undefined, { ...this.patience, cacheMode: "bypass" })
        : { tools: [] };
      return ok(
        tools.map(({ name, description = "", inputSchema }) => ({
          name,
          description: plainLine(description, MAX_DESCRIPTION_CHARS),
          parameters: JSON.parse(JSON.stringify(inputSchema), (_, item) =>
            typeof item === "string" ? redact(item) : item,
          ),
        })),
      );
    } catch (error) {
      return refuse("unavailable", this.explain(error));
    }
  }

  async callTool(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<Result<ToolReply>> {
    try {
      const result = await (this.client as Client).callTool({ name, arguments: args }, { ...this.patience, signal });
      return ok({ text: textOf(result), isError: result.isError });
    } catch (error) {
      signal.throwIfAborted();
      // It answered, if only to say no.
      if (error instanceof ProtocolError) return ok({ text: error.message, isError: true });
      return refuse("unavailable", this.explain(error));
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.client?.close().catch(() => {});
  }

  private get patience(): { timeout: number } {
    return { timeout: this.config.timeoutSeconds * 1000 };
  }

  /** Asking a command which revision it speaks starts it twice, so that is done only if it refuses the older one. */
  private async connect(mode: "legacy" | "auto" = this.config.url ? "auto" : "legacy"): Promise<Client> {
    const client = new Client(IDENTITY, { versionNegotiation: { mode } });
    this.client = client;
    try {
      await client.connect(this.transport(), this.patience);
    } catch (error) {
      if (mode === "auto" || this.closed || !(error instanceof ProtocolError)) throw error;
      await client.close();
      return this.connect("auto");
    }
    client.onclose = (): void => {
      if (!this.closed) this.onLost(this.ended());
    };
    return client;
  }

  private transport(): Transport {
    const { url, headers, command = "", args, env } = this.config;
    if (url) return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
    // Never the worker's own folder, where a server that reads .env would find every key.
    const cwd = resolve(floorHome(), this.config.cwd ?? "mcp");
    if (!this.config.cwd) mkdirSync(cwd, { recursive: true });
    if (!existsSync(cwd)) throw new Error(`its cwd, ${cwd}, does not exist`);
    const kept = { command: process.execPath, args: ["-e", KEEPER, "--", command, ...args] };
    const transport = new StdioClientTransport({ ...kept, env, cwd, stderr: "pipe" });
    transport.stderr?.on("data", (bytes) => {
      this.stderr = (this.stderr + bytes).slice(-STDERR_KEPT_CHARS);
    });
    return transport;
  }

  private ended(): string {
    const said = plainLine(redact(this.stderr).slice(-MAX_FAULT_CHARS), MAX_FAULT_CHARS);
    return said
      ? `It ended; its last words were "${said}".`
      : "It ended without a word; run its command by hand to see why.";
  }

  private explain(error: unknown): string {
    const code = error instanceof SdkError ? error.code : undefined;
    if (code === SdkErrorCode.RequestTimeout) return `It gave no answer in ${this.config.timeoutSeconds} s.`;
    if (code === SdkErrorCode.ConnectionClosed && !this.config.url) return this.ended();
    return `It could not be used: ${plainLine(error instanceof Error ? error.message : String(error), MAX_FAULT_CHARS)}.`;
  }
}
