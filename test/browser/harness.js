// What the tests in Chromium share: opening pages, using them and reading them.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { findProgram, require, scratch } from "./commands.js";

export * from "./commands.js";

const browser = await require("playwright-core").chromium.launch({
  executablePath: findProgram("chromium"),
  args: ["--disable-gpu", "--disable-quic"], // Playwright itself turns off background networking.
});
after(() => browser.close());

/** Waits until the page shows what its address says. */
export function settled(page) {
  return page.waitForFunction(() => document.querySelector("main").dataset.route === location.hash);
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

export async function click(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

export async function visit(page, address) {
  await page.evaluate((to) => location.assign(to), `#${address}`);
  await settled(page);
}

export async function back(page) {
  await page.goBack();
  await settled(page);
}

export async function reload(page) {
  await page.reload();
  await settled(page);
}

/** Opens a file offline. The test `t` fails if the page has an error or asks for the network. */
export async function openFile(t, file, hash, options = {}) {
  const viewport = { width: 1400, height: 800 };
  const page = await browser.newPage({ viewport, offline: true, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^http/.test(request.url()) && problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(pathToFileURL(resolve(scratch, file)).href + hash);
  return page;
}

export async function openReport(t, file, hash = "", options = {}) {
  const page = await openFile(t, file, hash, options);
  await settled(page);
  return page;
}

/** The text of each match in the view that is showing, with its white space collapsed. */
export async function texts(page, selector) {
  const found = await page.locator(`.view:not([hidden]) ${selector}`).allInnerTexts();
  return found.map((text) => text.replace(/\s+/g, " ").trim());
}

/** What the page says is wrong with its address. */
export function notice(page) {
  return page.locator(".notice").textContent();
}

/** The text of each match that is too wide for its box, or lies beyond its table's visible edge. */
export function clipped(page, selector) {
  return page.locator(`.view:not([hidden]) ${selector}`).evaluateAll((all) => {
    const right = (element) => element.getBoundingClientRect().right;
    const isCut = (cell) =>
      [cell, ...cell.children].some((part) => part.scrollWidth > part.clientWidth + 1) ||
      right(cell) > right(cell.closest(".sortable"));
    return all.filter(isCut).map((cell) => cell.textContent);
  });
}

/** The flame graph's frames, row by row, as "name width%". */
export function frames(page) {
  return page.locator("g.frame").evaluateAll((all) => {
    const width = (frame) => Number(frame.getAttribute("width"));
    const share = (frame) => Math.round((100 * width(frame)) / width(all[0]));
    return all.map((frame) => `${frame.getAttribute("name")} ${share(frame)}%`);
  });
}
