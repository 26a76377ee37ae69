export function floorPath(name: string): string {
  return `/floors/${encodeURIComponent(name)}`;
}

export function traderPath(id: string): string {
  return `/traders/${encodeURIComponent(id)}`;
}

export function cyclePath(id: string, spanId?: string | null): string {
  return `/cycles/${encodeURIComponent(id)}${spanId ? `?span=${encodeURIComponent(spanId)}` : ""}`;
}
