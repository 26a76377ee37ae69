import { z } from "zod";
import { isAdminToken, sessionCookie } from "@/app/_http/access";
import { json, route } from "@/app/_http/route";
import { refuse } from "@/lib/domain/result";

const signIn = z.object({ token: z.string().trim().default("") });

export const POST = route({ open: true, body: signIn }, async ({ request, body }) =>
  isAdminToken(body.token)
    ? json({}, 200, { "Set-Cookie": sessionCookie(request.headers, true) })
    : refuse("unauthorized", "That is not the admin token; use the link that trading-floor printed when it started."),
);

export const DELETE = route({}, async ({ request }) =>
  json({}, 200, { "Set-Cookie": sessionCookie(request.headers, false) }),
);
