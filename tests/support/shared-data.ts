import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** Real vendor data cannot be redistributed, so it lives beside the checkout. Tests that read it skip without it. */
export const sharedData = (path: string) => resolve("../shared/data", path);
export const hasSharedData = existsSync(sharedData("."));
