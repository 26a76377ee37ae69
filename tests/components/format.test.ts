import { expect, test } from "vitest";
import { cost, date, dateTime, duration, money, price, signedMoney, signedPercent } from "@/components/format";

test.each([
  [money, "10190.2", "$10,190.20"],
  [money, "-0.004", "$0.00"],
  [signedMoney, "-12.5", "−$12.50"],
  [signedMoney, "0.004", "$0.00"],
  [signedPercent, 1.902, "+1.90%"],
  [cost, "0.000412", "$0.00041"],
  [price, "0.0412", "$0.0412"],
  [duration, 59_700, "1 min 0 s"],
  [duration, 1250, "1.3 s"],
  [date, "2025-03-04", "4 Mar 2025"],
  [dateTime, "2025-03-07T14:30:00Z", "7 Mar 2025, 09:30 ET"],
  [dateTime, "2025-03-10T13:30:00Z", "10 Mar 2025, 09:30 ET"],
  [dateTime, "2025-01-01T04:59:00Z", "31 Dec 2024, 23:59 ET"],
])("%o of %j is %s", (format, input, text) => {
  expect(format(input)).toBe(text);
});
