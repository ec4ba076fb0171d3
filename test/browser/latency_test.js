// The Latency view, of a profile whose calls are known.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openReport, run, settled, texts, writeProfile } from "./harness.js";

const CALLS = readFileSync(
  new URL("../lit/tools/latency/Inputs/calls.txt", import.meta.url),
  "utf8",
);
const TRACE = `
--- trace
tid: 7 start_unix_ns: 1000000000 end_unix_ns: 2000000000 frames { kind: ROOT } frames { module: 1 }
kinds: [ENTER, LEAVE] event_frames: [1, 1] gaps_ns: [500000000, 33000000] amounts: [0, 0]`;

function report(name, text) {
  writeProfile(`${name}.profpb`, text);
  run("pathprof-show", [`--html=${name}.html`, `${name}.profpb`]);
  return `${name}.html`;
}

test("it has the percentiles, and says what sets each tier apart", async (t) => {
  const page = await openReport(t, report("calls", CALLS), "#latency");
  const values = ["1,000", "4.00 µs", "4.00 µs", "4.00 µs", "32.8 ms", "33.0 ms"];
  assert.deepEqual(await texts(page, ".figure .value"), values);
  assert.equal((await texts(page, "h3"))[1], "The next 0.8% (8 calls) took 2.00 ms to 2.03 ms");
  assert.deepEqual((await texts(page, "li")).slice(1, 3), [
    "line 2:7: yes in 100% of them, and in 0.8% of all calls",
    "checksum: 2.00 ms of a slow call, 3.00 µs of a typical one",
  ]);
  assert.equal(await page.locator('.columns .slow[title$="8 calls (0.8%)"]').count(), 1);
  assert.equal(await page.locator(".latency li a").count(), 0);
});

test("a slow call that the trace has leads to its place in the timeline", async (t) => {
  const page = await openReport(t, report("traced", CALLS + TRACE), "#latency");
  await page.getByRole("link", { name: "33.0 ms at 0.500000 s" }).click();
  await settled(page);
  assert.match(page.url(), /#timeline\?span=0\.5\.\.0\.533&row=0\.7$/);
});

test("a glob that matched nothing is shown as text", async (t) => {
  const page = await openReport(
    t,
    report("missed", `${CALLS}--- clock_glob\nglob: "<b>"`),
    "#latency",
  );
  assert.deepEqual(await texts(page, ".warnings li"), [
    "PATHPROF_CLOCK: '<b>' matches no function.",
  ]);
});
