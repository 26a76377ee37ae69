import { expect, onTestFinished, test, vi } from "vitest";
import { progressBar } from "@/cli/command";

test("off a terminal, progress is told every few seconds and never twice", () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  const progress = progressBar("spring");
  for (const done of [0, 1, 2]) progress.update(done, 3, "day");
  vi.advanceTimersByTime(60_000);
  progress.update(3, 3);
  progress.stop();
  expect(write.mock.calls.flat()).toEqual(["spring 0/3 day\n", "spring 2/3 day\n", "spring 3/3\n"]);
});
