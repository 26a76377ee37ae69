import { massive } from "./massive";
import type { Vendor, VendorName } from "./vendor";
import { yahoo } from "./yahoo";

export const VENDORS: Record<VendorName, Vendor> = { yahoo, massive };
