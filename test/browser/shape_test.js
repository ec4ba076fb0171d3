// The page's figures are those of the text views and the JSON, on a realistic C++ profile: as the
// page is written, and after each transformation that it applies for itself.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inflateSync } from "node:zlib";

import { reshape } from "../../tools/report/html/page/shape/reshape.js";
import { shapeInForce } from "../../tools/report/html/page/shape/steps.js";
import { back, click, frames, notice, openReport, press, reload, run } from "./harness.js";
import { scratch, texts, visit } from "./harness.js";
import { reportShop } from "./shop.js";

reportShop();

const CERTAINTIES = ["exact", "lower_bound", "approximate", "unknown"];
const flagsOf = (shape) => Object.entries(shape).map(([key, value]) => `--${key}=${value}`);
const show = (...flags) => run("pathprof-show", flags).toString();
const jsonOf = (shape) => JSON.parse(show("--json", ...flagsOf({ system: "fold", ...shape })));
const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

function part(file, id) {
  const page = readFileSync(`${scratch}/${file}`, "utf8");
  const [, packed] = page.match(new RegExp(`id="part-${id}">([^<]*)`));
  return JSON.parse(inflateSync(Buffer.from(packed, "base64")));
}

function assertAgrees({ functions, summary, steps }, json) {
  const { wall_ns, cpu_ns, outside_ns, threads } = json.summary;
  assert.deepEqual(
    [summary.wall, summary.cpu, summary.outside, summary.threads],
    [wall_ns, cpu_ns, outside_ns, threads],
  );
  const ids = [...functions.name.keys()].filter((id) => functions.listed[id]);
  assert.equal(sumOf(ids.map((id) => functions.self[id])) + summary.outside, summary.wall);

  const row = (id) => {
    const [self, total, cpu] = ["self", "total", "cpu"].map((key) => functions[key][id]);
    const calls = [functions.calls[id], CERTAINTIES[functions.callsCertainty[id]]];
    return [functions.name[id], self, self === null ? null : total, cpu, ...calls].join(" ");
  };
  const jsonRow = (it) =>
    [it.name, it.self_ns, it.total_ns, it.self_cpu_ns, it.calls, it.calls_certainty].join(" ");
  const counts = (total, calls) => total > 0 || calls > 0;
  assert.deepEqual(
    ids
      .filter((id) =>
        counts(functions.self[id] === null ? 0 : functions.total[id], functions.calls[id]),
      )
      .map(row)
      .sort(),
    json.functions
      .filter((it) => counts(it.total_ns, it.calls))
      .map(jsonRow)
      .sort(),
  );
  const isSaid = (key) => key !== "system" && key !== "group-by";
  assert.deepEqual(
    steps.filter(({ key }) => isSaid(key)).map(({ key, ns }) => [`--${key}`, ns]),
    (json.shape ?? [])
      .filter(({ flag }) => isSaid(flag.slice(2)))
      .map((it) => [it.flag, it.wall_ns]),
  );
}

function reshaped(file, shape) {
  const index = part(file, "index");
  return reshape(index, part(file, "stacks"), shapeInForce(index.steps, shape));
}

test("as it is written", () => assertAgrees(part("report.html", "index"), jsonOf({})));

for (const shape of [
  { system: "show" },
  { focus: "sortByPrice|parseTerm" },
  { focus: "_M_realloc_insert", system: "show" },
  { focus: "weigh<30>" },
  { ignore: "operator()" },
  { hide: "parseSum|std::sort|shop::pause" },
  { thread: "clerk" },
  { "skip-thread": "^spare$" },
  ...["file", "folder", "class", "namespace", "library"].map((by) => ({ "group-by": by })),
  { "group-by": "file", system: "show" },
  { thread: "clerk", focus: "serve", ignore: "settle", hide: "spin", "group-by": "class" },
]) {
  test(`with ${flagsOf(shape).join(" ")}`, () => {
    assertAgrees(reshaped("report.html", shape), jsonOf(shape));
  });
}

test("what the command line left out or hid stays so, and its groups can be undone", () => {
  const written = { ignore: "settle", hide: "parseSum" };
  show("--html=shaped.html", "--group-by=class", ...flagsOf(written));
  assertAgrees(part("shaped.html", "index"), jsonOf({ ...written, "group-by": "class" }));
  assertAgrees(reshaped("shaped.html", { "group-by": "function" }), jsonOf(written));
});

test("a control shows what its flag would have written", async (t) => {
  const shape = { "skip-thread": "spare", ignore: "settle", hide: "classify" };
  show("--html=flagged.html", ...flagsOf(shape));
  const flagged = await openReport(t, "flagged.html");
  const page = await openReport(t, "report.html", "#functions");
  for (const [label, key] of [
    ["Skip thread", "skip-thread"],
    ["Ignore", "ignore"],
    ["Hide", "hide"],
  ]) {
    await page.getByLabel(label, { exact: true }).fill(shape[key]);
    await press(page, "Enter");
  }
  await reload(page);
  const said = await page.locator(".left-out").textContent();
  assert.equal(said, await flagged.locator(".left-out").textContent());
  const terminal = show("--flat", ...flagsOf(shape)).replace(/\s+/g, " ");
  for (const sentence of said.split(/(?<=\)\.|callers\.) /))
    assert.ok(terminal.includes(sentence), sentence);

  const unmarked = async (each) =>
    (await texts(each, ".details tbody tr")).map((row) => row.replaceAll("~", "")).sort();
  for (const name of ["shop::spin", "shop::parseTerm", "shop::serve", "std::sort"]) {
    await visit(flagged, `functions?f=${name}`);
    await visit(page, `functions?f=${name}&${new URLSearchParams(shape)}`);
    assert.ok((await unmarked(page)).length > 0, name);
    assert.deepEqual(await unmarked(page), await unmarked(flagged));
  }
  await press(page, "Escape", "2");
  await press(flagged, "2");
  assert.deepEqual(await frames(page), await frames(flagged));
});

test("the controls stay from view to view, keep the focus, and are undone", async (t) => {
  const page = await openReport(t, "report.html", "#functions?q=_M_realloc");
  assert.deepEqual(await texts(page, ".row"), []);
  await click(page, "Show");
  assert.ok((await texts(page, ".row")).length > 0);
  await press(page, "5");
  assert.match(await page.locator(".left-out").textContent(), /do not apply to this view/);
  await press(page, "1");
  await page.getByLabel("Group by").focus();
  await page.keyboard.press("ArrowDown");
  await page.waitForURL(/group-by=file/);
  await press(page, "ArrowDown", "ArrowDown");
  assert.match((await texts(page, ".card")).join(), /\[no class\]/);
  await back(page);
  assert.equal(await page.getByLabel("Group by").inputValue(), "function");
  await click(page, "Clear");
  assert.equal(new URL(page.url()).hash, "#overview");

  for (const view of ["overview", "functions", "flame"]) {
    await visit(page, `${view}?focus=(nothing`);
    assert.equal(
      await page.locator(".left-out").textContent(),
      "--focus=(nothing matches no frame.",
    );
  }
  await visit(page, "functions?f=shop::spin&hide=spin");
  assert.match(await notice(page), /has no row/);
});

test("the overview gives the terminal's answers", async (t) => {
  const page = await openReport(t, "report.html");
  const terminal = show();
  const card = async (title) => {
    const rows = page.locator(".card", { has: page.locator("h2", { hasText: title }) });
    return rows
      .locator("tbody tr")
      .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  };
  const isPrinted = (...parts) =>
    terminal.split("\n").some((line) => parts.every((each) => line.includes(each)));
  const [[name, share, cpu]] = await card(/^Work/);
  assert.ok(isPrinted(name, share, cpu.replace(/[~*]/g, "")), terminal);
  const [[line, lineShare]] = await card(/^Hottest lines/);
  assert.ok(isPrinted(line.split(" ")[0], lineShare), terminal);
  const [[, waitShare, waiting]] = await card(/^Waiting/);
  assert.ok(isPrinted(waitShare, waiting), terminal);
  const [[path, , times]] = await card(/^Hottest paths/);
  assert.ok(isPrinted(path.match(/path \d+/)[0], `${times} time`), terminal);

  const clerks = (await card(/^Threads/)).find(([label]) => label.startsWith("clerk (2 threads)"));
  assert.ok(isPrinted("clerk (2 threads)", ...clerks.slice(1)), terminal);
  assert.match((await texts(page, ".idle"))[0], /^2 threads only idled.*shop::doze$/);
  assert.match((await texts(page, ".facts"))[0], /Compiler clang \d.* -O2/);
  await page.getByRole("link", { name: "clerk (2 threads)" }).click();
  await page.waitForURL(/#flame/);
  await click(page, "CPU");
  assert.ok((await texts(page, ".pointed"))[0].startsWith(`all ${clerks[2]} (100%)`));
});
