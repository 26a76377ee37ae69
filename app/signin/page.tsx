import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SignInPanel } from "@/components/shell/sign-in";

export const metadata: Metadata = { title: "Sign in" };

/** One slash and no second: a path on this site, never another's address. */
const OWN_PATH = /^\/(?![/\\])\S*$/;

interface Props {
  searchParams: Promise<{ next?: string; token?: string }>;
}

/** A link with the right token never gets here: the proxy signs it in. */
export default async function SignInPage({ searchParams }: Props): Promise<ReactNode> {
  const { next = "/", token } = await searchParams;
  return <SignInPanel next={OWN_PATH.test(next) ? next : "/"} badLink={token !== undefined} />;
}
