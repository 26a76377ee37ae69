import { createHash, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { ok, type Result, refuse } from "@/lib/domain/result";
import { readEnv } from "@/lib/system/env";

const LOCAL_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const LOOPBACK_PEER = /^((::ffff:)?127(\.\d+){3}|::1)$/;
const SESSION_SECONDS = 90 * 86_400;

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

function same(given: string, wanted: string): boolean {
  return timingSafeEqual(digest(given), digest(wanted));
}

/** Browsers send a cookie to every port of a host, so it holds no token, and each installation names its own. */
function sessionFor(token: string): string {
  return `floor_${digest(`name ${token}`).toString("hex", 0, 4)}=${digest(`session ${token}`).toString("hex")}`;
}

export function isAdminToken(given: string): boolean {
  const token = readEnv("FLOOR_ADMIN_TOKEN");
  return token !== undefined && same(given, token);
}

export function bearerOf(headers: Headers): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

export function isAdmin(headers: Headers): boolean {
  const token = readEnv("FLOOR_ADMIN_TOKEN");
  if (!token) return false;
  const bearer = bearerOf(headers);
  if (bearer) return same(bearer, token);
  const session = sessionFor(token);
  return (headers.get("cookie") ?? "").split(";").some((cookie) => same(cookie.trim(), session));
}

/** The Set-Cookie header that signs a browser in, or out. */
export function sessionCookie(headers: Headers, signedIn: boolean): string {
  const session = sessionFor(readEnv("FLOOR_ADMIN_TOKEN") ?? "");
  const secure = headers.get("x-forwarded-proto") === "https" ? "; Secure" : "";
  const value = signedIn ? `${session}; Max-Age=${SESSION_SECONDS}` : `${session.split("=")[0]}=; Max-Age=0`;
  return `${value}; Path=/; HttpOnly; SameSite=Lax${secure}`;
}

/** The Host test stops DNS rebinding. Our server writes the socket's address to X-Floor-Peer on every request. */
function isLocal(headers: Headers): boolean {
  const host = headers.get("host") ?? "";
  const peers = ["x-floor-peer", "x-forwarded-for"].flatMap((name) => headers.get(name)?.split(",") ?? []);
  return (
    [host, headers.get("x-forwarded-host") ?? host].every((name) => LOCAL_HOST.test(name)) &&
    peers.every((peer) => LOOPBACK_PEER.test(peer.trim()))
  );
}

export function mayRead(headers: Headers): boolean {
  return isLocal(headers) || isAdmin(headers);
}

/** Only browsers send Origin, and they send it with every change. */
function isOwnOrigin(headers: Headers): boolean {
  const origin = headers.get("origin");
  if (origin === null) return true;
  return URL.canParse(origin) && [headers.get("host"), headers.get("x-forwarded-host")].includes(new URL(origin).host);
}

/** MCP asks for this against DNS rebinding, whatever the token. An address in figures cannot be rebound. */
export function checkMcpHost(headers: Headers): Result<null, "forbidden"> {
  const nameIn = (host: string): string | undefined =>
    URL.parse(host.includes("//") ? host : `http://${host}`)?.hostname;
  const name = nameIn(headers.get("host") ?? "") ?? "";
  const listed =
    readEnv("FLOOR_MCP_HOSTS")
      ?.split(/[\s,;]+/)
      .map(nameIn) ?? [];
  if (isIP(name.replace(/^\[|\]$/g, "")) || ["localhost", ...listed].includes(name)) return ok(null);
  return refuse("forbidden", `MCP is not served under the name "${name}"; add it to FLOOR_MCP_HOSTS.`);
}

/** `open` is for signing in, which a caller must be able to do without having done it. */
export function checkCaller({ method, headers }: Request, open = false): Result<null, "unauthorized" | "forbidden"> {
  const reads = method === "GET" || method === "HEAD";
  if (!reads && !isOwnOrigin(headers)) {
    return refuse("forbidden", "This request came from another site; make it from the dashboard or with no Origin.");
  }
  if (open || (reads ? mayRead(headers) : isAdmin(headers))) return ok(null);
  return refuse("unauthorized", "This needs the admin token; sign in, or send it as Authorization: Bearer.");
}
