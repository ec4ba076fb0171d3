// The probes' cost, in a profile where it is the greatest self time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { frames, openReport, press, run, texts, writeProfile } from "./harness.js";

const input = new URL("../lit/tools/report/text/Inputs/probes.txt", import.meta.url);
writeProfile("default.profpb", readFileSync(input));
run("pathprof-show", ["--html=report.html"]);

test("it is one row, after the program's functions", async (t) => {
  const page = await openReport(t, "report.html");
  const rows = await texts(page, ".card:first-child tbody tr");
  assert.match(rows[0], /^big/);
  assert.match(
    rows.find((row) => row.startsWith("tiny")),
    /ms\*/,
  );
  assert.match(rows[3], /^\[pathprof\]/);
  assert.match((await texts(page, ".card")).join(), /3 of 3 ran/);
  await press(page, "3");
  assert.deepEqual(await texts(page, ".details h2"), ["big"]);
});

test("it is a figure of a function, and no callee", async (t) => {
  const page = await openReport(t, "report.html", "#functions?f=tiny");
  const details = (await texts(page, ".details")).join();
  assert.match(details, /rests on the correction.*Probes/i);
  assert.doesNotMatch(details, /\[pathprof\]/);
});

test("flame graphs keep their measured widths", async (t) => {
  run("pathprof-diff", ["--html=diff.html", "default.profpb", "default.profpb"]);
  for (const file of ["report.html", "diff.html"]) {
    const shown = await frames(await openReport(t, file, "#flame"));
    assert.ok(shown.includes("tiny 60%"));
    assert.ok(shown.some((frame) => frame.startsWith("[pathprof]")));
  }
});
