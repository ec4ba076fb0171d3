// speedscope itself opens the export, and shows the times that pathprof-show gives.

import assert from "node:assert/strict";
import { test } from "node:test";

import { fixture } from "./fixture.js";
import { openFile, require, run, scratch, writeProfile } from "./harness.js";

writeProfile("default.profpb", fixture({ path: "/src/app.c", name: 'to"gether' }));

test("each function's self time is pathprof-show's", () => {
  for (const [flags, field] of [
    [[], "self_ns"],
    [["--cpu"], "self_cpu_ns"],
  ]) {
    const { profiles, shared } = JSON.parse(
      run("pathprof-export", ["--format=speedscope", ...flags]),
    );
    const self = {};
    const stack = [];
    let last = 0;
    for (const { type, frame, at } of profiles[0].events) {
      if (at > last) self[stack.at(-1)] = (self[stack.at(-1)] ?? 0) + at - last;
      if (type === "O") stack.push(shared.frames[frame].name);
      else assert.equal(stack.pop(), shared.frames[frame].name);
      last = at;
    }
    const { functions } = JSON.parse(run("pathprof-show", ["--json"]));
    const timed = functions.filter((each) => each[field] > 0);
    assert.deepEqual(self, Object.fromEntries(timed.map((each) => [each.name, each[field]])));
  }
});

test("speedscope opens it", async (t) => {
  run("pathprof-export", ["--format=speedscope", "-o", "out.json"]);
  const page = await openFile(t, require.resolve("speedscope/dist/release/index.html"), "");
  await page.setInputFiles("input[type=file]", `${scratch}/out.json`);
  await page.getByText("Sandwich").click();
  const row = await page.locator("tr", { hasText: "main" }).innerText();
  assert.match(row, /100\.00ms.*10\.00ms/s);
});
