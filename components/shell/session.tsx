"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { SIGN_IN_HELP, SignInForm } from "./sign-in";

interface Session {
  signedIn: boolean;
  /** Opens the prompt, and tells whether the person signed in. */
  askToSignIn(): Promise<boolean>;
}

const SessionContext = createContext<Session>({ signedIn: false, askToSignIn: async () => false });

export function useSession(): Session {
  return use(SessionContext);
}

export function SessionProvider({ signedIn, children }: { signedIn: boolean; children: ReactNode }): ReactNode {
  const [prompt, setPrompt] = useState<{ resolve(signedIn: boolean): void }>();
  const askToSignIn = (): Promise<boolean> => new Promise((resolve) => setPrompt({ resolve }));

  function finish(succeeded: boolean): void {
    prompt?.resolve(succeeded);
    setPrompt(undefined);
  }

  return (
    <SessionContext value={{ signedIn, askToSignIn }}>
      {children}
      <Dialog
        open={prompt !== undefined}
        onOpenChange={() => finish(false)}
        title="Sign in to make changes"
        description={SIGN_IN_HELP}
      >
        <SignInForm onSignedIn={() => finish(true)} />
      </Dialog>
    </SessionContext>
  );
}
