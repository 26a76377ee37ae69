import { restore } from "@/lib/upkeep/restore";
import { checkNotRunning } from "../dashboard-address";
import { withDatabase } from "../database";
import { accept, type OutputOptions, print } from "../output";

export async function run(file: string, options: OutputOptions & { replace?: boolean }): Promise<void> {
  accept(await checkNotRunning("stop it, then restore"));
  const restored = accept(await withDatabase((url) => restore(url, file, options)));
  const kept = restored.replacedData ? ` What was here before is in ${restored.replacedData}.` : "";
  print(
    options,
    restored,
    `Restored ${restored.rows} rows from ${restored.createdAt}, with every floor stopped.${kept}`,
  );
}
