import type { Metadata } from "next";
import type { ReactNode } from "react";
import type { PageProps } from "@/app/_http/pages";
import { FloorPage } from "../floor-page";

export async function generateMetadata({ params }: PageProps<"name">): Promise<Metadata> {
  return { title: (await params).name };
}

export default async function NamedFloor({ params }: PageProps<"name">): Promise<ReactNode> {
  return <FloorPage name={(await params).name} />;
}
