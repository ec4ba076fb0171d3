// The address names all that is shown, Back undoes each step, and the keys always go somewhere.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { fixture, SOURCE } from "./fixture.js";
import { back, click, frames, notice, openReport, press, reload, visit } from "./harness.js";
import { run, scratch, texts, writeProfile } from "./harness.js";

const path = `${scratch}/app.c`;
writeFileSync(path, SOURCE);
writeProfile("default.profpb", fixture({ path }));
run("pathprof-show", ["--html=report.html"]);

const chosenLine = (page) => texts(page, ".line[aria-selected=true] .line-number");
const hasFocus = (page, selector) => page.locator(selector).evaluate((it) => it.matches(":focus"));

test("a file is found by its ending, and what the report lacks is named", async (t) => {
  const page = await openReport(t, "report.html", "#source?file=app.c&line=9");
  assert.deepEqual(await chosenLine(page), ["9"]);
  assert.equal(await notice(page), "");
  for (const [hash, message] of [
    ["source?file=pp.c&line=9", /no file named pp\.c/],
    ["source?file=app.c&line=999", /has no line 999/],
    ["paths?f=together&path=77", /no path of together with the number 77/],
    ["paths?f=gone", /no function named gone/],
    ["paths?f=unused", /unused never ran/],
    ["functions?f=gone", /no function named gone/],
    ["flame?zoom=9.x", /zoomed frame/],
    ["nowhere", /no view named nowhere/],
  ]) {
    await visit(page, hash);
    assert.match(await notice(page), message);
  }
});

test("a bare address shows what a fresh tab does", async (t) => {
  const page = await openReport(t, "report.html");
  for (const [view, state] of [
    ["functions", "f=unused&sort=name&q=u"],
    ["paths", "f=together&path=3&pair=A"],
    ["source", "line=2&find=rest&q=zz&by=self"],
    ["flame", "direction=up&width=cpu&q=main"],
  ]) {
    const fresh = await texts(await openReport(t, "report.html", `#${view}`), "> *");
    await visit(page, `${view}?${state}`);
    assert.notDeepEqual(await texts(page, "> *"), fresh);
    await visit(page, view);
    assert.deepEqual(await texts(page, "> *"), fresh);
  }
});

test("a filter and an order outlast a reload, and Back undoes each", async (t) => {
  const page = await openReport(t, "report.html", "#functions");
  const state = async () => [
    await page.getByLabel("Filter").inputValue(),
    (await texts(page, ".row .name")).join(),
  ];
  await click(page, "Function");
  await press(page, "/", "e", "s");
  await back(page);
  assert.deepEqual(await state(), ["", "main,nap,rest,together"]);
  await press(page, "e");
  await reload(page);
  assert.deepEqual(await state(), ["e", "rest,together"]);
  await back(page);
  await back(page);
  assert.deepEqual(await state(), ["", "nap,together,main,rest"]);
});

test("a filter leads to its function, and a caller keeps the focus near", async (t) => {
  const page = await openReport(t, "report.html", "#functions?f=main");
  await press(page, "/", ..."rest", "Enter");
  assert.deepEqual(await texts(page, ".details h2"), ["rest"]);
  await page.locator(".details").getByRole("link", { name: "main" }).focus();
  await press(page, "Enter");
  assert.deepEqual(await texts(page, ".details h2"), ["main"]);
  assert.ok(await hasFocus(page, ".details"));
});

test("Escape leaves a search box, and Page Down scrolls the overview", async (t) => {
  const page = await openReport(t, "report.html", "#flame", {
    viewport: { width: 900, height: 300 },
  });
  await press(page, "/", "m", "Escape", "1", "PageDown");
  await page.waitForFunction(() => document.querySelector(".overview").scrollTop > 0);
  await press(page, "2");
  assert.equal(await page.getByLabel("Search").inputValue(), "m");
});

test("the frame that is pointed at is the one that opens", async (t) => {
  const page = await openReport(t, "report.html", "#flame");
  await click(page, "CPU");
  await page.locator("g[name=together]").hover();
  await press(page, "o");
  assert.deepEqual(await texts(page, ".details h2"), ["together"]);

  await visit(page, "flame");
  await page.locator("g[name=rest]").hover();
  await page.locator("g[name=rest].cursor").waitFor();
  await page.locator(".pointed > a").hover();
  assert.deepEqual(await texts(page, ".pointed > a"), ["rest"]);
});

test("the zoom is kept between wall and CPU time, and the theme over a reload", async (t) => {
  const page = await openReport(t, "report.html", "#flame", { colorScheme: "light" });
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter", "t");
  await click(page, "CPU");
  await reload(page);
  assert.deepEqual(await frames(page), ["all 100%", "main 100%", "together 100%"]);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});

test("a pair shows both of its branches, and keeps the focus", async (t) => {
  const page = await openReport(t, "report.html", "#paths?f=together");
  await page.locator(".pair").focus();
  await press(page, "Enter");
  assert.match((await texts(page, ".chosen-pair")).join(), /^line 4.?if \(first\).*if \(second\)/);
  assert.ok(await hasFocus(page, ".pair.lit"));
});
