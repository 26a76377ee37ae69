import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DatasetTable } from "@/components/admin/data/dataset-table";
import { DownloadForm } from "@/components/admin/data/download-form";
import { UploadForm } from "@/components/admin/data/upload-form";
import { listDatasets } from "@/lib/market/import/datasets";
import { LIMITS } from "@/lib/market/import/options";
import { massiveKey } from "@/lib/market/vendors/massive-client";

export const metadata: Metadata = { title: "Data" };

export default async function DataPage(): Promise<ReactNode> {
  return (
    <>
      <DatasetTable datasets={await listDatasets()} />
      <div className="grid items-start gap-3 lg:grid-cols-[3fr_2fr]">
        <UploadForm maxMegabytes={LIMITS.uploadBytes / 2 ** 20} />
        <DownloadForm hasMassiveKey={massiveKey().ok} />
      </div>
    </>
  );
}
