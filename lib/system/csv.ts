import { stringify } from "csv-stringify/sync";

export type Cell = string | number | boolean | null | undefined;

/** Excel reads a file as UTF-8 only if it begins with this. */
const BYTE_ORDER_MARK = "\uFEFF";
const DECIMAL = /^-?\d+(\.\d+)?$/;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Money is a decimal string, and a negative amount must stay a number. */
function defuse(text: string): string {
  return FORMULA.test(text) && !DECIMAL.test(text) ? `'${text}` : text;
}

function lines(rows: Cell[][]): string {
  // Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
  return stringify(rows, {
    record_delimiter: "windows",
    quoted_match: /[;\t\r\n]/,
    cast: { string: defuse, boolean: String },
  });
}

/** The start of a file that is safe to open in a spreadsheet: no text in it is taken for a formula. */
export function csvHeader(columns: readonly string[]): string {
  return BYTE_ORDER_MARK + lines([[...columns]]);
}

export function csvRows<Column extends string>(
  columns: readonly Column[],
  rows: Partial<Record<Column, Cell>>[],
): string {
  return lines(rows.map((row) => columns.map((column) => row[column])));
}
