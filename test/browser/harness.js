// What the browser tests share: a scratch folder, pathprof's commands, and pages in Chromium.
// PATHPROF_BUILD names the build folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

export const build = resolve(process.env.PATHPROF_BUILD ?? "build");
export const require = createRequire(join(build, "test/browser/"));
export const scratch = mkdtempSync(join(tmpdir(), "pathprof-browser-"));

export function run(command, args, input) {
  const PATH = [`${build}/bin`, `${build}/test/bin`, process.env.PATH].join(":");
  const env = { ...process.env, PATH };
  return execFileSync(command, args, { cwd: scratch, env, input, maxBuffer: Infinity });
}

/** Writes a profile from the text form of test/unit/support/text_profile.h. */
export function writeProfile(name, text) {
  writeFileSync(join(scratch, name), run("text-profile", [], text));
}

const browser = await require("playwright-core").chromium.launch({
  executablePath: run("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic"], // Playwright itself turns off background networking.
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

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

/** The flame graph's frames, row by row, as "name width%". */
export function frames(page) {
  return page.locator("g.frame").evaluateAll((all) => {
    const width = (frame) => Number(frame.getAttribute("width"));
    const share = (frame) => Math.round((100 * width(frame)) / width(all[0]));
    return all.map((frame) => `${frame.getAttribute("name")} ${share(frame)}%`);
  });
}
