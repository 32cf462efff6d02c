// Opens pages in the machine's Chromium, and notes what they should not do.
import { execSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export async function withPage(use) {
  const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const context = await browser.newContext({
      viewport: { width: 1366, height: 700 },
      offline: true,
    });
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(15000);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => faults.push(message.text()));
    page.on(
      "request",
      (request) => /^(file:.*\.html|data:)/.test(request.url()) || faults.push(request.url()),
    );
    try {
      await use(page);
    } finally {
      if (faults.length) console.error(faults.join("\n"));
    }
    process.exitCode = Number(faults.length > 0);
  } finally {
    await browser.close();
  }
}

/** Waits until what has changed is drawn. */
export function drawn(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

export async function open(page, file, state = "") {
  await page.goto("about:blank");
  await page.goto(`${pathToFileURL(file)}#${state}`);
  await page.waitForFunction(() => document.querySelector("[aria-current]"));
  await drawn(page);
}
