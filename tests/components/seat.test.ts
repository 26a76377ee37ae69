import { expect, test } from "vitest";
import { distinctSeats } from "@/components/ui/seat";

test("a line that is no trader's, or whose colour is taken, gets a colour that no trader on the chart has", () => {
  expect(distinctSeats([null, 0, 2, 14])).toEqual([1, 0, 2, 3]);
});
