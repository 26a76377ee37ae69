"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useActionState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

export const SIGN_IN_HELP = "Open the link that trading-floor printed when it started, or paste the admin token here.";

export function SignInForm({ onSignedIn }: { onSignedIn(): void }): ReactNode {
  const router = useRouter();
  const [error, submit, pending] = useActionState(async (_: string | undefined, form: FormData) => {
    const result = await callApi("POST", "/api/session", { token: form.get("token") });
    if (!result.ok) return result.refusal.message;
    router.refresh();
    onSignedIn();
  }, undefined);

  return (
    <form action={submit} className="flex flex-col gap-3">
      <Field label="Admin token" error={error}>
        <Input name="token" type="password" autoComplete="current-password" required />
      </Field>
      <Button type="submit" variant="primary" pending={pending}>
        Sign in
      </Button>
    </form>
  );
}

export function SignInPanel({ next, badLink }: { next: string; badLink: boolean }): ReactNode {
  return (
    <Card className="mx-auto mt-[14vh] flex w-full max-w-sm flex-col gap-4 p-6">
      <div>
        <h1 className="font-semibold text-lg tracking-tight">Sign in</h1>
        <p className="mt-1 text-muted">{SIGN_IN_HELP}</p>
      </div>
      {badLink && <Notice tone="warn">That link holds another token than this server's.</Notice>}
      <SignInForm onSignedIn={() => location.assign(next)} />
    </Card>
  );
}
