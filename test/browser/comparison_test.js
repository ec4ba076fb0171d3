// The page that compares two profiles.

import assert from "node:assert/strict";
import { test } from "node:test";

import { fixture } from "./fixture.js";
import { click, clipped, frames, openReport, press, run, texts, visit } from "./harness.js";
import { writeProfile } from "./harness.js";

const path = "/gone/app.c";
const colour = (page, name) => page.locator(`g[name=${name}]`).getAttribute("style");

function compare(before, after) {
  writeProfile("old.profpb", before);
  writeProfile("new.profpb", after);
  run("pathprof-diff", ["--html=diff.html", "old.profpb", "new.profpb"]);
  return "diff.html";
}

test("it colours what became slower, and sizes by either side and either clock", async (t) => {
  const page = await openReport(t, compare(fixture({ path }), fixture({ path, ms: 130 })));
  assert.deepEqual(await texts(page, ".figure .value"), ["100 ms", "200 ms", "+100 ms"]);
  assert.match((await texts(page, ".figure .note"))[0], /^old.profpb · together · \d{4}-\d\d-\d\d/);
  assert.ok((await frames(page)).includes("together 65%"));
  assert.match(await colour(page, "together"), /slower\) 100%/);
  assert.match(await colour(page, "rest"), /\) 0%/);
  await click(page, "Old widths");
  assert.ok((await frames(page)).includes("together 30%"));
  await click(page, "CPU");
  assert.ok((await frames(page)).includes("together 75%"));
  await press(page, "2");
  assert.match((await texts(page, ".row"))[0], /^together.* 30.0 ms 130 ms \+100 ms/);
  await visit(page, "functions?f=rest");
  assert.deepEqual(await texts(page, "[aria-selected=true] .name"), ["rest"]);
});

test("a change that sampling could explain is grey and marked, in both views", async (t) => {
  const sampled = (ticks) =>
    fixture({ path })
      .replace("clocked_calls: 1000 clocked_ns: 30000000", `ticks: ${ticks}`)
      .replace("--- module", "tick_ns: 4000000\n--- module")
      .replace(
        "parent: 0 body: 2",
        `parent: 0 body: 2 own_ticks: ${10 - ticks} lent_ticks: ${ticks}`,
      )
      .replace("clocked_ns: 10000000", "clocked_ns: 40000000");
  const page = await openReport(t, compare(sampled(4), sampled(6)));
  assert.match(await colour(page, "together"), /\) 0%/);
  await page.locator("g[name=together]").hover();
  assert.match((await texts(page, ".pointed"))[0], /~\+.*from ~.* to ~.*Two runs of one build/);
  await press(page, "o");
  assert.match((await texts(page, "[aria-selected=true]"))[0], /^together \S+ ~\S+ ms ~\S+ ms ~\+/);
  assert.deepEqual(await texts(page, ".row :is(.slower, .faster)"), []);
});

test("so is one that two runs of a build could differ by", async (t) => {
  const page = await openReport(t, compare(fixture({ path }), fixture({ path, ms: 32 })));
  assert.match(await colour(page, "together"), /\) 0%/);
  await press(page, "2");
  assert.deepEqual(await texts(page, ".row :is(.slower, .faster)"), []);
});

test("no figure is cut, and the flame graph has room, in any window", async (t) => {
  const file = compare(
    fixture({ path }).replace("calls: 1000 ", "calls: 11498198 "),
    fixture({ path }),
  );
  for (const width of [1280, 1024]) {
    const page = await openReport(t, file, "#functions", { viewport: { width, height: 700 } });
    assert.match((await texts(page, ".row")).join(), /−11,497,198/);
    assert.deepEqual(await clipped(page, ".number"), []);
  }
  const page = await openReport(t, file, "", { viewport: { width: 390, height: 700 } });
  assert.ok((await page.locator(".flame").boundingBox()).height > 300);
});

test("a function on one side only, and unequal numbers of runs", async (t) => {
  const once = fixture({ path });
  writeProfile("more.profpb", fixture({ path, library: "doze" }));
  compare(
    once,
    fixture({ path, library: "doze" }).replace("--- run\n", "--- run\nprocess_id: 77\n"),
  );
  run("sh", ["-c", "cat more.profpb >> new.profpb"]);
  run("pathprof-diff", ["--html=diff.html", "old.profpb", "new.profpb"]);
  const page = await openReport(t, "diff.html");
  assert.deepEqual(await texts(page, ".figure .value"), ["100 ms", "100 ms", "0"]);
  assert.match(await page.locator(".banner").textContent(), /2 runs.*for a mean run/);
  await press(page, "2");
  const rows = (await texts(page, ".row")).join("\n");
  assert.match(rows, /^doze only in the new 0 ns 60.0 ms \+60.0 ms/m);
  assert.match(rows, /^nap only in the old 60.0 ms 0 ns −60.0 ms/m);
});

test("with an untimed side, it compares calls", async (t) => {
  const untimed = fixture({ path }).split("--- thread")[0].replace("mode: ALL", "mode: PATHS");
  const page = await openReport(t, compare(fixture({ path }), untimed));
  assert.deepEqual(await texts(page, ".figure .value"), ["100 ms", "no times"]);
  await press(page, "2");
  assert.deepEqual(await texts(page, ".sortable-head .number"), [
    "Old calls",
    "New calls",
    "Change",
  ]);
});
