import { afterAll, beforeAll, expect, test } from "vitest";
import { useBrowser } from "@/tests/support/browser";
import { type Product, startWithoutDemo } from "@/tests/support/product";

const browser = useBrowser();
let product: Product;
beforeAll(async () => {
  product = await startWithoutDemo();
});
afterAll(() => product.stop());

const post = (path: string, body?: object) => product.api(path, { method: "POST", body: JSON.stringify(body) });
const traders = async () => (await (await product.api("/api/floors/own")).json()).traders;

test("the editor takes no typing until its scripts have run, which would overwrite it, and keeps a draft", async () => {
  const context = (await browser.open(product.signInUrl)).page.context();
  const page = await context.newPage();
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/*.js", (route) => released.then(() => route.continue()));
  await page.goto(`${product.url}/admin/rules`, { waitUntil: "commit" });
  expect(await page.getByLabel("Code").isEditable()).toBe(false);
  release();
  await page.getByLabel("Code").fill("// Mine");
  await page.getByLabel("Name").fill("mine");
  expect(await page.getByLabel("Code").inputValue()).toBe("// Mine");
  await page.reload();
  await expect.poll(() => page.getByLabel("Code").inputValue(), { timeout: 60_000 }).toBe("// Mine");
  await context.close();
});

test("a rule is mended and tried in the browser, then trades beside one that never ends", async () => {
  const { page, errors } = await browser.open(product.signInUrl);
  await page.goto(`${product.url}/admin/rules`);
  const editor = page.getByRole("region", { name: "Editor" });
  const example = await page.getByLabel("Code").inputValue();
  await page.getByLabel("Code").fill(example.replace("candle.close", "candle.bar.close"));
  await page.getByRole("button", { name: "Try it" }).click();
  expect(await editor.getByRole("alert").innerText()).toMatch(/^On 2024-01-02 the rule failed at line 14: TypeError/);
  await page.getByLabel("Code").fill(example);
  await page.getByRole("button", { name: "Try it" }).click();
  expect(await page.getByRole("region", { name: "Backtest" }).innerText()).toMatch(/Fills\s+[1-9]/);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("link", { name: "Download my-rule@1" }).waitFor();
  expect(await (await product.api("/api/rules/my-rule%401")).text()).toBe(example);

  await post("/api/rules", {
    name: "stuck",
    code: "export const decide = () => [].indexOf.call({ length: 2 ** 50 }, 1)",
  });
  const floor = { name: "own", market: { source: "simulated" }, from: "2024-03-04", to: "2024-03-04" };
  const byPath = await post("/api/floors", { ...floor, traders: [{ name: "A", rule: "./examples/buy-the-dip.js" }] });
  expect(byPath.status).toBe(400);
  await post("/api/floors", { ...floor, traders: [{ name: "Stuck", rule: "stuck@1" }] });
  await page.goto(`${product.url}/admin?floor=own`);
  await page.getByRole("button", { name: "Add trader" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("Mine");
  await dialog.getByLabel("Follows").selectOption("my-rule@1");
  await dialog.getByLabel("days").fill("20");
  await dialog.getByRole("button", { name: "Add" }).click();
  await dialog.waitFor({ state: "hidden" });

  await post("/api/floors/own/start");
  await expect.poll(async () => (await traders())[1].cycles.completed, { timeout: 30_000 }).toBe(1);
  expect(await traders()).toMatchObject([{ cycles: { failed: 0 } }, { model: "rule/my-rule@1" }]);
  expect((await traders())[1].fills).toBeGreaterThan(0);
  await expect.poll(async () => (await traders())[0].cycles.failed, { timeout: 30_000 }).toBe(1);
  expect(errors).toEqual([expect.stringContaining("/api/rule-trials")]);
});
