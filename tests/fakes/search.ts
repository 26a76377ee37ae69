import { answerJson, serveSite } from "./site";

const KEYS = { brave: "brave-secret-key", tavily: "tvly-secret-key" };

export const braveError = (code: string, detail = "No.") => ({ type: "ErrorResponse", error: { code, detail } });

/** Brave and Tavily on one server. Replies queued in `failures` are given first. */
export async function fakeSearch(hits = [{ title: "Chips rally", url: "https://news.test/chips", text: "Up 4%." }]) {
  const failures: [status: number, body: unknown][] = [];
  const site = await serveSite((request, response, raw) => {
    const failure = failures.shift();
    if (failure) return answerJson(response, ...failure);
    const { pathname, searchParams } = new URL(request.url!, site.url);
    if (pathname === "/res/v1/web/search" && request.method === "GET") {
      const q = searchParams.get("q") ?? "";
      if (request.headers["x-subscription-token"] !== KEYS.brave)
        return answerJson(
          response,
          422,
          braveError("SUBSCRIPTION_TOKEN_INVALID", "The provided subscription token is invalid."),
        );
      if (!q || q.length > 400 || q.split(" ").length > 50)
        return answerJson(response, 422, braveError("VALIDATION", "Unable to validate request parameter(s)"));
      const results = hits.map(({ text, ...hit }) => ({ ...hit, description: text, page_age: "2026-03-02T10:00:00" }));
      return answerJson(response, 200, results.length > 0 ? { web: { results } } : {});
    }
    if (pathname !== "/search" || request.method !== "POST") return answerJson(response, 404, {});
    if (request.headers.authorization !== `Bearer ${KEYS.tavily}`)
      return answerJson(response, 401, { detail: { error: "Unauthorized: missing or invalid API key." } });
    const { query = "" } = JSON.parse(raw);
    if (!query || query.length > 400)
      return answerJson(response, 400, { detail: { error: query ? "Query is too long." : "Query is missing." } });
    answerJson(response, 200, { results: hits.map(({ text, ...hit }) => ({ ...hit, content: text, score: 0.9 })) });
  });
  const env = {
    brave: { BRAVE_BASE_URL: site.url, BRAVE_API_KEY: KEYS.brave },
    tavily: { TAVILY_BASE_URL: site.url, TAVILY_API_KEY: KEYS.tavily },
  };
  return { ...site, env, failures };
}
