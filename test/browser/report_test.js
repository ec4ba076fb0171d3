// The report's views, on a profile with known figures.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { fixture, SOURCE } from "./fixture.js";
import {
  click,
  frames,
  openReport,
  press,
  run,
  scratch,
  settled,
  texts,
  writeProfile,
} from "./harness.js";

const path = `${scratch}/my café.c`;
writeFileSync(path, SOURCE.replaceAll("\n", "\r\n"));
writeProfile("default.profpb", `${fixture({ path })}--- raw 99\n0102\n`);
run("pathprof-show", ["--html=report.html"]);

test("the overview has the totals and the warnings", async (t) => {
  const page = await openReport(t, "report.html");
  const figures = await texts(page, ".figure :is(.label, .value)");
  assert.match(figures.join(), /^Elapsed,.*,Wall time,100 ms,On the CPU,40.0 ms,Waiting,60.0 ms/);
  const rows = await texts(page, "tbody tr");
  assert.deepEqual(rows.slice(0, 2), ["together 75.0% 30.0 ms 1,000", "main 25.0% 10.0 ms 1"]);
  assert.ok(rows.includes("nap from my café.c:9 in rest 60.0% 60.0 ms 1"), rows.join("\n"));
  assert.match((await texts(page, ".warnings li")).join(), /packet.*99/);
});

test("the overview says when runs were summed", async (t) => {
  writeProfile("twice.profpb", fixture({ path }) + fixture({ path }));
  run("pathprof-show", ["--html=twice.html", "twice.profpb"]);
  const page = await openReport(t, "twice.html");
  assert.match((await texts(page, ".summed")).join(), /sum of 2 runs/);
});

test("the flame graph tells waiting from CPU time, both ways up", async (t) => {
  const page = await openReport(t, "report.html", "#flame");
  const choose = async (name) => {
    await click(page, name);
    return frames(page);
  };
  assert.deepEqual(await frames(page), [
    "all 100%",
    "main 100%",
    "rest 60%",
    "together 30%",
    "nap 60%",
    "waiting 60%",
  ]);
  assert.deepEqual(await choose("CPU"), ["all 100%", "main 100%", "together 75%"]);
  assert.deepEqual(await choose("Bottom-up"), ["all 100%", "together 75%", "main 25%", "main 75%"]);
  assert.deepEqual(await choose("Waiting"), ["all 100%", "nap 100%", "rest 100%", "main 100%"]);
});

test("the flame graph zooms and searches, by mouse and by keyboard", async (t) => {
  const page = await openReport(t, "report.html", "#flame");
  await page.locator("g[name=together]").click();
  await settled(page);
  assert.deepEqual(await frames(page), ["all 100%", "main 100%", "together 100%"]);
  await page.goBack();
  await settled(page);
  await press(page, "ArrowDown", "ArrowDown", "Enter");
  assert.deepEqual((await frames(page)).slice(2), ["rest 100%", "nap 100%", "waiting 100%"]);
  await press(page, "Escape", "/", "r", "e", "s", "|", "n", "a", "p");
  assert.deepEqual(await texts(page, ".found"), ["60.0% matched"]);
  assert.equal(await page.locator(".frame.match").count(), 2);
  await press(page, "Enter", "ArrowDown", "o");
  assert.deepEqual(await texts(page, ".details h2"), ["main"]);
});

test("the table sorts, filters, and leads to callers and callees", async (t) => {
  const page = await openReport(t, "report.html");
  const names = () => texts(page, ".row .code");
  await press(page, "3");
  assert.deepEqual(await names(), ["nap", "together", "main", "rest"]);
  await click(page, "Function");
  await click(page, "All");
  assert.deepEqual(await names(), ["main", "nap", "rest", "together", "unused"]);
  await press(page, "/", "r", "e", "ArrowDown", "ArrowDown");
  assert.deepEqual(await names(), ["rest"]);
  assert.deepEqual(await texts(page, ".details tbody tr"), [
    "main 100% 60.0 ms 1",
    "nap 100% 60.0 ms 1",
  ]);
  await page.locator(".details").getByRole("link", { name: "main" }).click();
  await settled(page);
  assert.deepEqual(await texts(page, "[aria-selected=true] .code"), ["main"]);
});

test("a path is lit up in the source and in the graph, and its address is a link", async (t) => {
  const lit = async (page) => ({
    lines: (await texts(page, ".line.lit .line-number")).join(),
    blocks: await page
      .locator(".block.lit")
      .evaluateAll((all) => all.map((block) => block.dataset.block).join()),
  });
  const page = await openReport(t, "report.html", "#paths?f=together");
  assert.deepEqual(await texts(page, ".path .share"), ["750×", "250×"]);
  assert.deepEqual(await lit(page), { lines: "4,5,6,7,8", blocks: "0,1,2,3,4" });
  assert.match((await texts(page, ".pair")).join(), /^A When .*line 4.* 250 of 250 times/);
  await press(page, "ArrowDown");
  const linked = await openReport(t, "report.html", new URL(page.url()).hash);
  for (const each of [page, linked])
    assert.deepEqual(await lit(each), { lines: "4,6,8", blocks: "0,2,4" });
});

test("the source has counts, branch shares, times and colours", async (t) => {
  const page = await openReport(t, "report.html", "#source");
  const lines = await texts(page, ".virtual-list .line");
  assert.match(lines[3], /1,000 4 if \(first\) ?to line 5, 75.0%; to line 6, 25.0%$/);
  assert.match(lines[4], /^~.* ms 750 5 a\+\+;$/);
  assert.equal(lines[11], "60.0 ms 12 rest();");
  assert.deepEqual(await texts(page, ".token-comment"), ["/* A comment", "over two lines: if */"]);
});

test("--no-source keeps the figures and leaves out the text", async (t) => {
  run("pathprof-show", ["--html=bare.html", "--no-source"]);
  const page = await openReport(t, "bare.html", "#source");
  assert.match((await texts(page, ".virtual-list .line"))[4], /750 5$/);
});

test("the theme follows the system, and a key changes it", async (t) => {
  const page = await openReport(t, "report.html", "", { colorScheme: "dark" });
  const red = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) < 50);
  await press(page, "t");
  assert.ok((await red()) > 200);
});

test("the page keeps its libraries' licences", async (t) => {
  const page = await openReport(t, "report.html");
  const licences = await page.locator("#help pre").textContent();
  for (const library of ["prismjs", "d3-flame-graph", "d3-selection", "@dagrejs/dagre"]) {
    assert.ok(licences.includes(`==== ${library} ====`), library);
  }
});

test("a branch that the compiler made is paired with none", async (t) => {
  const secondBranch = "locations: 4 weights: 2 branch: 4";
  writeProfile("lineless.profpb", fixture({ path }).replace(secondBranch, ""));
  run("pathprof-show", ["--html=lineless.html", "lineless.profpb"]);
  const page = await openReport(t, "lineless.html", "#paths?f=together");
  assert.equal((await texts(page, ".path")).length, 2);
  assert.deepEqual(await texts(page, ".pair"), []);
});
