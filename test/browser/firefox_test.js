// A short tour in Firefox. Playwright drives only its own build of that, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { findProgram, require, scratch } from "./commands.js";
import { lineWith, reportShop } from "./shop.js";

test("every view draws, and keys, searches and Back work", async (t) => {
  reportShop();
  const browser = await require("puppeteer-core").launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr"),
    extraPrefsFirefox: { "network.dns.disabled": true },
    defaultViewport: { width: 1280, height: 800 },
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));

  const settled = () =>
    page.waitForFunction(() => document.querySelector("main").dataset.route === location.hash);
  const press = async (...keys) => {
    for (const key of keys) {
      await page.keyboard.press(key);
      await settled();
    }
  };
  const text = (selector) => page.$eval(`.view:not([hidden]) ${selector}`, (it) => it.textContent);

  await page.goto(pathToFileURL(`${scratch}/report.html`).href);
  await settled();
  assert.match(await text(".cards"), /shop::spin/);
  await press("2", "/", ..."spin", "Enter");
  assert.match(await text(".found"), /^[1-9].*% matched/);
  assert.match(await text(".frame.match"), /spin/);
  await press("3", "/", ..."parseTerm", "Escape");
  assert.equal(await text(".details h2"), "shop::parseTerm");
  await press("4", "/", ..."classify", "Enter", "ArrowDown");
  assert.match(await text(".listing .lit"), /price/);
  assert.ok(await page.$(".graph .block.lit"));
  await press("5", "/", ..."refund");
  assert.equal(await text("[aria-selected=true] .line-number"), `${lineWith("int refund")}`);
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelector("[data-search]").value === "");
  await press("Escape", "6");
  assert.match(await text(".card"), /trips/);
  await press("7");
  assert.match(await text(".card"), /yes/);
  assert.deepEqual(problems, []);
});
