// The report of a real program, built in each mode.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { frames, openReport, press, profileProgram, run, scratch, texts } from "./harness.js";

writeFileSync(
  `${scratch}/app.c`,
  `static volatile int a, b;
static void inner(int first, int second) {
  if (first)
    a++;
  if (second)
    b++;
}
__attribute__((noinline)) void outer(int first, int second) { inner(first, second); }
int main(void) {
  for (int i = 0; i < 100000; i++) outer(i % 4, i % 8 % 4 + b / 1000000);
}
`,
);

function report(mode, ...flags) {
  profileProgram(mode, ...flags, "app.c");
  run("pathprof-show", ["--html=report.html"]);
  return "report.html";
}

test("a path through inlined code lights up that code, and the call", async (t) => {
  const page = await openReport(t, report("all", "-g"), "#paths?f=outer");
  assert.deepEqual(await texts(page, ".path .share"), ["75,000×", "25,000×"]);
  assert.deepEqual(await texts(page, ".listing .chip"), ["first: yes 75.0%", "second: yes 75.0%"]);
  assert.deepEqual(await texts(page, ".listing h3"), ["app.c:2 · inlined", "app.c:8"]);
  assert.deepEqual(await texts(page, ".line.lit .line-number"), ["3", "4", "5", "6", "8"]);
  assert.match(
    (await texts(page, ".pair")).join(),
    /When first .* fails, second .* fails 25,000 of 25,000/,
  );
  await press(page, "2");
  assert.ok((await frames(page)).some((frame) => frame.startsWith("main")));
});

test("loops and branches read as they do in a terminal", async (t) => {
  const page = await openReport(t, report("all", "-g"), "#loops");
  const terminal = run("pathprof-show", ["--loops", "--branches", "--paths"]).toString();
  const [loop] = await texts(page, ".card");
  for (const words of ["for (int i = 0; i < 100000; i++)", "entered 1 time, 100,000 trips"]) {
    assert.ok(loop.includes(words) && terminal.includes(words), words);
  }
  await press(page, "7");
  const decisions = await texts(page, "td > .code");
  assert.ok(decisions.includes("first: yes, 75.0%"), decisions.join("\n"));
  for (const words of decisions) assert.ok(terminal.includes(words), words);
  await press(page, "4");
  assert.doesNotMatch((await texts(page, ".split")).join(), /\b(block |b)\d/i);
});

test("without lines, decisions are numbered", async (t) => {
  const page = await openReport(t, report("paths"), "#paths?f=outer");
  assert.match((await texts(page, ".pair")).join(), /When decision 1 of inner fails/);
  assert.equal(await page.locator(".block.lit").count(), 5);
  await press(page, "5");
  assert.match((await texts(page, ".empty")).join(), /-g/);
});

test("a view that the mode cannot fill says which mode would", async (t) => {
  const edges = await openReport(t, report("edges", "-g"));
  await press(edges, "2");
  assert.match((await texts(edges, ".empty")).join(), /PATHPROF_MODE=all or time/);
  await press(edges, "3");
  assert.match((await texts(edges, ".details")).join(), /Callers and callees come from timers/);
  await press(edges, "5");
  assert.deepEqual(await texts(edges, ".line.head span"), ["Count", "Line"]);
  assert.match((await texts(edges, ".warnings")).join(), /no times in this mode/);
  await press(edges, "4");
  assert.match((await texts(edges, ".empty")).join(), /edge counts only/);
  assert.equal(await edges.locator(".block").count(), 5);

  const time = await openReport(t, report("time", "-g"));
  await press(time, "3", "5");
  assert.match((await texts(time, ".row.file"))[0], /^app.c (?!0.0%)/);
  assert.match((await texts(time, ".warnings")).join(), /In mode time/);
  await press(time, "4");
  assert.match((await texts(time, ".empty")).join(), /PATHPROF_MODE=all or paths/);
});

function words(mode) {
  const source = fileURLToPath(new URL("../../docs/examples/words.c", import.meta.url));
  run("env", [`PATHPROF_MODE=${mode}`, "pathprof-cc", "-O2", source]);
  run("sh", ["-c", "rm default.profpb && yes ab ba | head -1000 | ./a.out"]);
  run("pathprof-show", ["--html=words.html"]);
  return "words.html";
}

test("a function that ran only inlined, with no count, is one that ran", async (t) => {
  const page = await openReport(t, words("edges"));
  assert.match((await texts(page, ".facts")).join(), /Functions (\d+) of \1 ran/);
});

test("a function that was inlined everywhere leads to its paths in its caller", async (t) => {
  const page = await openReport(t, words("all"), "#paths?f=intern");
  assert.match((await texts(page, ".title")).join(), /^intern inlined in main/);
  assert.ok((await texts(page, ".line.lit .line-number")).includes("27"));
  assert.deepEqual(await texts(page, ".gap"), []);
  await press(page, "1");
  assert.match((await texts(page, ".card")).join(), /main path \d+ · strcmp\(/);
});
