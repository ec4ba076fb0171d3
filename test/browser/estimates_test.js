// The page marks the estimates of mode light, and never says that code did not run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openReport, run, texts, visit, writeProfile } from "./harness.js";

const input = new URL("../lit/tools/report/text/Inputs/light.txt", import.meta.url);
writeProfile("default.profpb", readFileSync(input));
run("pathprof-show", ["--html=report.html"]);

const shown = async (page) => (await texts(page, "> *")).join(" ");

test("each view marks its counts, and leaves out the digits that are not known", async (t) => {
  const page = await openReport(t, "report.html");
  const expected = {
    overview: /~750,000/,
    "functions?which=all": /~1,000,000.*not seen/,
    "functions?group-by=file": /~1,000,000/,
    "paths?f=pick": /entered ~1,000,000 times, ± 100,000 · 2 paths seen.*~750,000×/,
    "source?file=app.c": /~750,000.*not seen/,
    loops: /not seen to be entered, ~~1,000,000/,
    branches: /~75%.*~1,000,000/,
  };
  for (const [address, pattern] of Object.entries(expected)) {
    await visit(page, address);
    const text = await shown(page);
    assert.match(text, pattern, address);
    assert.doesNotMatch(text, /753,000|1,004,000|1,024,000|never ran|overhead|NaN/i, address);
  }
});

test("so does a comparison", async (t) => {
  run("pathprof-diff", ["--html=diff.html", "default.profpb", "default.profpb"]);
  const text = await shown(await openReport(t, "diff.html", "#functions"));
  assert.match(text, /~1,000,000/);
  assert.doesNotMatch(text, /1,004,000/);
});
