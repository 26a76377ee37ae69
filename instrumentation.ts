/** Next.js calls this once, before it serves the first request. */
export async function register(): Promise<void> {
  // biome-ignore lint/style/noProcessEnv: Next.js replaces this very text, and so keeps pg out of its edge bundle.
  if (process.env.NEXT_RUNTIME === "nodejs") await import("@/app/_http/connect");
}
