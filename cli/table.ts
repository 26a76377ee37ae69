/** The first `textColumns` are set to the left, and the figures after them to the right. */
export function tableOf(rows: string[][], textColumns: number): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    cell[column < textColumns ? "padEnd" : "padStart"](widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ")).join("\n");
}

export function signed(percent: number): string {
  const rounded = Number(percent.toFixed(2));
  return `${rounded > 0 ? "+" : ""}${rounded.toFixed(2)}%`;
}
