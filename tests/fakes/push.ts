import { answerJson, serveSite } from "./site";

const PUSHOVER = { token: "a".repeat(30), user: "u".repeat(30) };
const NTFY = { topic: "floor-topic-1", token: "tk_ntfy_secret" };

/** Pushover, ntfy and a webhook on one server. Replies queued in `failures` are given first. */
export async function fakePush() {
  const received: { channel: string; title: string; message: string; text?: string }[] = [];
  const failures: [status: number, body: unknown][] = [];
  const site = await serveSite((request, response, raw) => {
    const failure = failures.shift();
    if (failure) return answerJson(response, ...failure);
    const body = JSON.parse(raw);
    const channel = { "/1/messages.json": "pushover", "/": "ntfy", "/hook": "webhook" }[request.url!];
    if (!channel || request.method !== "POST") return answerJson(response, 404, {});
    if (channel === "pushover") {
      const valid = body.token === PUSHOVER.token && body.user === PUSHOVER.user;
      if (!valid || !body.message || body.message.length > 1024 || body.title.length > 250)
        return answerJson(response, 400, { status: 0, errors: [valid ? "message is invalid" : "token is invalid"] });
    }
    if (channel === "ntfy") {
      if (request.headers.authorization !== `Bearer ${NTFY.token}`) return answerJson(response, 403, { code: 40301 });
      if (body.topic !== NTFY.topic || Buffer.byteLength(body.message) > 4096) return answerJson(response, 400, {});
    }
    received.push({ channel, title: body.title, message: body.message, text: body.text });
    answerJson(response, 200, { status: 1, request: "r1" });
  });
  const env = {
    pushover: { PUSHOVER_BASE_URL: site.url, PUSHOVER_TOKEN: PUSHOVER.token, PUSHOVER_USER: PUSHOVER.user },
    ntfy: { NTFY_BASE_URL: site.url, NTFY_TOPIC: NTFY.topic, NTFY_TOKEN: NTFY.token },
    webhook: { NOTIFY_WEBHOOK_URL: `${site.url}/hook` },
  };
  return { ...site, env, received, failures };
}
