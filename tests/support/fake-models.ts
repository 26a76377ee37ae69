import { afterAll, beforeEach, vi } from "vitest";
import { type Script, startFakeModels } from "../fakes/models";

/** Points this process at a fake, which starts each test with `script` and no requests. Await it at the top of a file. */
export async function useFakeModels(script: Script = () => "Done.") {
  const fake = await startFakeModels(script);
  const point = () => {
    for (const [name, value] of Object.entries(fake.env)) vi.stubEnv(name, value);
  };
  point();
  beforeEach(() => {
    point();
    Object.assign(fake, { script, requests: [], mostAtOnce: 0 });
  });
  afterAll(() => fake.close());
  return fake;
}
