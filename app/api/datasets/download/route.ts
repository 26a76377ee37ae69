import { route } from "@/app/_http/route";
import { downloadDataset } from "@/lib/market/import/download-dataset";
import { downloadSchema } from "@/lib/market/import/options";

export const POST = route({ body: downloadSchema }, ({ body }) => downloadDataset(body));
