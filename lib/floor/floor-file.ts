import { type FloorSpec, floorSchema } from "@/lib/domain/floor-spec";
import type { Result } from "@/lib/domain/result";
import { readSettingsFile } from "@/lib/system/settings-file";

export function readFloorFile(path: string): Promise<Result<FloorSpec>> {
  return readSettingsFile(path, floorSchema);
}
