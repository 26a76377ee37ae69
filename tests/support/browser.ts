import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { findBrowser } from "@/scripts/find-browser";

const launchBrowser = () => chromium.launch({ executablePath: findBrowser(), args: ["--disable-quic"] });

/** React marks each control as it takes it over. A quiet network does not show that it has, on a busy machine. */
function isHydrated() {
  const controls = [...document.querySelectorAll("main :is(a, button, input, select, textarea)")];
  return controls.every((control) => Object.keys(control).some((key) => key.startsWith("__reactProps")));
}

/** Every load waits for React, so that no test can type into a page that would lose it. */
function awaitHydration(page: Page) {
  for (const method of ["goto", "reload"] as const) {
    const load = page[method].bind(page);
    page[method] = async (...args) => {
      const response = await load(...args);
      await page.waitForFunction(isHydrated);
      return response;
    };
  }
}

/** One browser for the test file. Each page that `open` gives has its own cookies, and collects its console errors. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());
  return {
    async open(url: string, options: BrowserContextOptions = {}) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      const page = await context.newPage();
      awaitHydration(page);
      const errors: string[] = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on(
        "console",
        (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
      );
      await page.goto(url);
      return { page, errors };
    },
  };
}
