// However large the profile, the page holds only what is in sight, and all of it can be reached.

import assert from "node:assert/strict";
import { test } from "node:test";

import { frames, openReport, press, run, texts, visit, writeProfile } from "./harness.js";

const FUNCTIONS = 100_000;
const DEPTH = 5000;

// Function i is on line 1000 i + 1 and takes i + 1 µs. The first ones call each other in a chain.
function largeProfile() {
  const each = (line) => Array.from({ length: FUNCTIONS }, (_, i) => line(i)).join("\n");
  return `
--- module 1
mode: TIME has_lines: true counters: 2 files { path: "/gone/large.c" }
${each((i) => `locations { line: ${1000 * i + 1} function: ${i} }`)}
${each((i) => `functions { symbol: "f${i}" location: ${i + 1} entries: ENTRIES_COUNTED }`)}
${each((i) => `bodies { slots { function: ${i} } slots { kind: CALL location: ${i + 1} } }`)}
--- thread
main: true threads: 1 contexts { kind: ROOT }
${each((i) => `contexts { parent: ${Math.min(i, DEPTH)} site: ${i ? 1 : 0} module: 1 body: ${i} calls: 1 clocked_calls: 1 clocked_ns: ${i + 1}000 }`)}
`;
}

test("100,000 functions, in stacks 5,000 deep", async (t) => {
  writeProfile("default.profpb", largeProfile());
  run("pathprof-show", ["--html=report.html"]);
  const page = await openReport(t, "report.html");
  const assertSmall = async () => assert.ok((await page.locator("*").count()) < 5000);

  await press(page, "2");
  assert.deepEqual((await frames(page)).slice(0, 3), ["all 100%", "f0 100%", "f1 100%"]);
  await assertSmall();

  await press(page, "3");
  assert.deepEqual(await texts(page, ".details h2"), ["f99999"]);
  await press(page, "End");
  assert.deepEqual(await texts(page, ".details h2"), ["f0"]);
  await press(page, "/", ..."f54321", "Enter", "ArrowDown");
  assert.deepEqual(await texts(page, ".details h2"), ["f54321"]);
  await assertSmall();

  await press(page, "5");
  assert.match((await texts(page, ".warnings")).join(), /large\.c/);
  await press(page, "Home", "PageDown");
  assert.equal(await page.locator(".line[aria-selected=true]").count(), 1);
  await assertSmall();
});

// Each of 40 threads runs its own function, which calls `leaf`, as do 70 other functions in the first.
function manyCallers() {
  const range = (length, item) => Array.from({ length }, (_, i) => item(i)).join("\n");
  const timed = "module: 1 calls: 1 clocked_calls: 1 clocked_ns: 1000000";
  const call = (body, at) =>
    `contexts { body: ${body} ${timed} } contexts { parent: ${at} site: 1 body: 110 ${timed} }`;
  const thread = (i) => `--- thread
name: "${"abcdefgh"[i % 8]}${"vwxyz"[i % 5]}" tid: ${i + 1} threads: 1 contexts { kind: ROOT }
${call(i, 1)} ${i === 0 ? range(70, (k) => call(40 + k, 3 + 2 * k)) : ""}`;
  return `
--- module 1
mode: TIME counters: 2
${range(111, (i) => `functions { symbol: "${i < 110 ? `f${i}` : "leaf"}" entries: ENTRIES_COUNTED }`)}
${range(111, (i) => `bodies { slots { function: ${i} } slots { kind: CALL } }`)}
${range(40, thread)}
`;
}

test("beyond 32 threads and 100 callers the rest are counted, and can be chosen", async (t) => {
  writeProfile("many.profpb", manyCallers());
  run("pathprof-show", ["--html=many.html", "many.profpb"]);
  const page = await openReport(t, "many.html");
  assert.match((await texts(page, ".card")).join(), /and 8 rows with less CPU time/);
  for (const address of ["functions?f=leaf", "functions?f=leaf&hide=nothing"]) {
    await visit(page, address);
    assert.equal(await page.locator(".details tbody tr").count(), 100);
    assert.match((await texts(page, ".details")).join(), /and 10 more/);
  }
  await visit(page, "flame?thread=40");
  assert.deepEqual(await frames(page), ["all 100%", "f39 100%", "leaf 50%"]);
});

// Function i runs its one path i + 1 times. The first lies in a file of its own, and the others have
// 100,000 lines between them.
function manyGraphs() {
  const [functions, lines] = [5001, 20];
  const range = (length, item) => Array.from({ length }, (_, i) => item(i));
  const location = (i, k) =>
    `locations { file: ${Math.min(i, 1)} line: ${lines * i + k + 1} function: ${i} }`;
  const described = (i) => `${range(lines, (k) => location(i, k)).join(" ")}
functions { symbol: "f${i}" location: ${lines * i + 1} entries: ENTRIES_FROM_GRAPH
  calls_counter: ${3 * i} graph { paths: 1 array_paths: 1 array_counter: ${3 * i + 2} blocks {
  start: 0 locations: [${range(lines, (k) => lines * i + k + 1)}] weights: [${range(lines, () => 1)}] } } }`;
  return `
--- module 1
mode: PATHS has_lines: true counters: ${3 * functions}
files { path: "/gone/cold.c" } files { path: "/gone/hot.c" }
${range(functions, described).join("\n")}
--- counts
module: 1 gaps: [${range(functions, (i) => (i ? 3 : 2))}] values: [${range(functions, (i) => i + 1)}]
`;
}

test("the coldest graphs and files are left out, and the page says so", async (t) => {
  writeProfile("graphs.profpb", manyGraphs());
  run("pathprof-show", ["--html=graphs.html", "graphs.profpb"]);
  const open = (hash) => openReport(t, "graphs.html", hash);
  assert.deepEqual(await texts(await open("#paths?f=f1"), ".path .bar"), ["100% 2×"]);
  assert.match((await texts(await open("#functions?f=f0"), ".remark")).join(), /only the busiest/);
  const cold = await open("#source?file=/gone/cold.c");
  assert.match((await texts(cold, ".warnings")).join(), /only the hottest files/);
});
