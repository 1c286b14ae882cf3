// Drives a report in headless Chromium for test_browser.py: a line of JSON in, and one out.
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = process.env.CHROMIUM ?? "chromium";
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program]).toString().trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
let page;
let troubles = [];

const drawn = () =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
const first = (selector) => page.locator(selector).first();

const actions = {
  async open(path, width, colorScheme) {
    await page?.close();
    page = await browser.newPage({ viewport: { width, height: 900 }, colorScheme });
    page.setDefaultTimeout(20000);
    const address = pathToFileURL(path).href;
    page.on("console", (message) => troubles.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => troubles.push(`error: ${error.stack}`));
    page.on("request", (request) => request.url() === address || troubles.push(request.url()));
    await page.goto(address);
    await page.waitForSelector("main[aria-busy=false]");
  },
  /** All that the page has logged, thrown or requested since this was last asked. */
  troubles() {
    const all = troubles;
    troubles = [];
    return all;
  },
  click: (selector, position) => first(selector).click({ position }),
  hover: (selector, position) => first(selector).hover({ position }),
  press: (selector, key) => first(selector).press(key),
  type: (selector, text) => first(selector).fill(text),
  async drag(selector, from, to) {
    await actions.hover(selector, from);
    await page.mouse.down();
    await actions.hover(selector, to);
    await page.mouse.up();
  },
  awaits: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
  texts: (selector) => page.locator(selector).allInnerTexts(),
  property: (selector, name) => first(selector).evaluate((element, key) => element[key], name),
  style: (selector, name) =>
    first(selector).evaluate((element, key) => getComputedStyle(element)[key], name),
  pixel: (selector, position) =>
    first(selector).evaluate((canvas, { x, y }) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.drawImage(canvas, -Math.floor(x), -Math.floor(y));
      return [...pen.getImageData(0, 0, 1, 1).data];
    }, position),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, ...values] = JSON.parse(line);
  try {
    const answer = (await actions[action](...values)) ?? null;
    await drawn();
    console.log(JSON.stringify({ answer }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await browser.close();
