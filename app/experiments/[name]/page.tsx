import type { Metadata } from "next";
import type { ReactNode } from "react";
import { orNotFound, type PageProps, queryOf } from "@/app/_http/pages";
import { ResultScreen } from "@/components/experiments/result-screen";
import { experimentReport } from "@/lib/experiments/report";

export async function generateMetadata({ params }: PageProps<"name">): Promise<Metadata> {
  return { title: (await params).name };
}

export default async function ExperimentPage(props: PageProps<"name">): Promise<ReactNode> {
  const { includeMarked } = await queryOf(props);
  return (
    <ResultScreen report={orNotFound(await experimentReport((await props.params).name, includeMarked === "true"))} />
  );
}
