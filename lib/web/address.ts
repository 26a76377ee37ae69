import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** Only ordinary internet addresses pass: every special range is out, as is IPv6 that wraps an IPv4 address. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.parse(text);
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(GLOBAL_IPV6));
}

export class PrivateAddress extends Error {}

/** Used by the socket itself, so the address that is checked is the one connected to, whatever DNS says next time. */
export const lookUpPublic: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, addresses) => {
    const first = addresses?.[0];
    if (error || !first) callback(error, []);
    else if (!addresses.every(({ address }) => isPublicAddress(address))) callback(new PrivateAddress(), []);
    else if (options.all) callback(null, addresses);
    else callback(null, first.address, first.family);
  });
};

/** A socket makes no look-up for an address that is written out, so those are checked beforehand. */
export function namesPrivateAddress(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(host) && !isPublicAddress(host);
}

/** `allowList` holds host:port entries, apart by commas or spaces. */
export function isAllowListed(url: URL, allowList: string): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return allowList
    .toLowerCase()
    .split(/[\s,;]+/)
    .some((entry) => entry.replace(/^https?:\/\/|\/$/g, "") === `${url.hostname}:${port}`);
}
