// The timeline, of a profile with known times and of a real program.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import {
  back,
  build,
  click,
  frames,
  openFile,
  openReport,
  press,
  reload,
  require,
  run,
  scratch,
  settled,
  texts,
  visit,
  writeProfile,
} from "./harness.js";

const input = (name) =>
  fileURLToPath(new URL(`../lit/tools/timeline/Inputs/${name}`, import.meta.url));
const SERVER = readFileSync(input("server.txt"), "utf8");

function report(name, text, ...flags) {
  writeProfile(`${name}.profpb`, text);
  run("pathprof-show", [`--html=${name}.html`, `${name}.profpb`, ...flags]);
  return `${name}.html`;
}
const server = report("server", SERVER);

// The rows of the first thread, in pixels from the top of the canvas.
const [RULER, STATES, MAIN, HANDLE, CALLEES] = [10, 57, 75, 93, 111];

/** The place of a moment, while all 100 ms are in sight. */
async function place(page, ms, y) {
  const box = await page.locator("canvas").boundingBox();
  return [box.x + (box.width * ms) / 100, box.y + y];
}

async function tooltip(page, ms, y) {
  await page.mouse.move(...(await place(page, ms, y)));
  return (await texts(page, ".timeline-tip:not([hidden])")).join();
}

function colourAt(page, ms, y) {
  return page.locator("canvas").evaluate(
    async (canvas, [share, top]) => {
      await new Promise(requestAnimationFrame);
      return canvas
        .getContext("2d")
        .getImageData(canvas.width * share, top, 1, 1)
        .data.join();
    },
    [ms / 100, y],
  );
}

const details = async (page) => (await texts(page, ".timeline-details")).join();
const address = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

/** Does what moves the timeline, and gives the milliseconds that are then in sight. */
async function sightAfter(page, move) {
  const before = page.url();
  await move();
  await page.waitForURL((url) => url.href !== before);
  await settled(page);
  return [address(page).from, address(page).to].map((seconds) => Math.round(seconds * 1000));
}

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

test("calls, samples and waits are drawn where they were, and say what they are", async (t) => {
  const page = await openReport(t, server, "#timeline");
  assert.match(await tooltip(page, 5, MAIN), /^100 ms main At 0 s on server \(7\)/);
  assert.match(await tooltip(page, 60, HANDLE), /^50.0 ms handle At 0.04 s/);
  assert.match(await tooltip(page, 12, CALLEES), /^~15.0 ms parse .* only samples saw/);
  assert.match(await tooltip(page, 15, STATES - 12), /^A sample in parse/);
  assert.equal(await tooltip(page, 35, HANDLE), "");
  for (const row of [STATES, CALLEES]) {
    assert.match(
      await tooltip(page, 60, row),
      /^30.0 ms .* to take table Held by flusher \(8\), which released it in flush server.c:44/,
    );
  }
  assert.match(await tooltip(page, 59, STATES + 102), /^2.00 ms Preempted in flush/);

  const nothing = await colourAt(page, 35, HANDLE);
  const colours = [
    [27, HANDLE],
    [22, CALLEES],
    [78, CALLEES],
    [78, STATES],
    [95, STATES],
  ];
  const drawn = await Promise.all(colours.map((at) => colourAt(page, ...at)));
  assert.equal(new Set([nothing, ...drawn]).size, 6);
  await press(page, "t");
  assert.notEqual(await colourAt(page, 35, HANDLE), nothing);
});

test("the wheel, a touchpad, dragging and keys zoom and pan", async (t) => {
  const page = await openReport(t, server, "#timeline");
  await page.mouse.move(...(await place(page, 20, HANDLE)));
  await page.keyboard.down("Control");
  assert.deepEqual(await sightAfter(page, () => page.mouse.wheel(0, -120)), [7, 74]);
  await page.keyboard.up("Control");

  await visit(page, "timeline?from=0.04&to=0.06");
  const { width } = await page.locator("canvas").boundingBox();
  assert.deepEqual(await sightAfter(page, () => page.mouse.wheel(width / 2, 0)), [50, 70]);
  const [from, to] = [await place(page, 25, MAIN), await place(page, 75, MAIN)];
  assert.deepEqual(await sightAfter(page, () => drag(page, from, to)), [40, 60]);
  assert.deepEqual(await sightAfter(page, () => page.keyboard.press("d")), [44, 64]);
  assert.deepEqual(await sightAfter(page, () => page.keyboard.press("s")), [35, 67]);
  assert.match(await details(page), /^32.0 ms in sight/);
  assert.deepEqual(await sightAfter(page, () => click(page, "Fit")), [0, 100]);
  await back(page);
  assert.match(await details(page), /^32.0 ms in sight/);
});

test("a span's flame graph has the times that --from and --to give", async (t) => {
  const page = await openReport(t, server, "#timeline");
  await drag(page, await place(page, 10, RULER), await place(page, 60, RULER));
  await settled(page);
  assert.match(await details(page), /^50.0 ms selected, on all threads --from=0.0\d+ --to=0.0\d+/);

  await visit(page, "timeline?span=0.01..0.06");
  await reload(page);
  const flags = ["--json", "--tree", "--from=0.01", "--to=0.06", "server.profpb"];
  const [root, ...nodes] = JSON.parse(run("pathprof-show", flags)).tree;
  const share = (ns) => `${Math.round((100 * ns) / root.total_ns)}%`;
  const expected = nodes.map((node) => `${node.name} ${share(node.total_ns)}`);
  expected.push("all 100%", `waiting ${share(10e6)}`, `waiting ${share(2e6)}`);
  assert.deepEqual((await frames(page)).sort(), expected.sort());
});

test("a slow call leads to its wait, and that to the holder", async (t) => {
  const page = await openReport(t, server, "#timeline");
  await page.getByRole("region", { name: "Slowest calls" }).getByRole("link").click();
  await settled(page);
  assert.match(await details(page), /^50.0 ms handle/);
  assert.deepEqual((await frames(page)).slice(1), [
    "main 100%",
    "handle 100%",
    "pthread_mutex_lock 60%",
    "waiting 60%",
  ]);
  await press(page, "ArrowDown");
  await page.locator(".timeline-details").getByRole("link", { name: "flusher (8)" }).click();
  await settled(page);
  assert.match(await details(page), /^30.0 ms selected, on flusher \(8\)/);
  assert.equal((await frames(page))[1], "flush 100%");
});

test("keys and clicks select calls, and a search lists them", async (t) => {
  const page = await openReport(t, server, "#timeline");
  await press(page, "Enter", "ArrowDown", "ArrowLeft");
  assert.match(await details(page), /^20.0 ms handle/);
  await press(page, "Enter");
  assert.deepEqual([address(page).from, address(page).to], ["0.005", "0.035"]);
  await press(page, "Escape", "Escape");
  await page.mouse.click(...(await place(page, 60, HANDLE)));
  await settled(page);
  await press(page, "o");
  assert.match(page.url(), /#functions\?f=handle/);

  await visit(page, "timeline?q=hand");
  assert.deepEqual(await texts(page, ".shortcut"), [
    "50.0 ms handle server (7)",
    "20.0 ms handle server (7)",
  ]);
  assert.notEqual(await colourAt(page, 27, HANDLE), await colourAt(page, 27, MAIN));
});

test("any address shows something", async (t) => {
  const page = await openReport(t, server, "#timeline?from=x&to=-1&span=3..1&rows=9&zoom=a.b");
  assert.match(await details(page), /^100 ms in sight/);
  await visit(page, "timeline?span=5..6&row=1.2&track=__proto__");
  assert.match(await page.locator(".notice").innerText(), /does not have the thread/);
});

test("it fits a narrow window", async (t) => {
  const page = await openReport(t, server, "#timeline", { viewport: { width: 360, height: 700 } });
  assert.match(await tooltip(page, 60, HANDLE), /^50.0 ms handle/);
  const overflow = (view) => view.scrollWidth - view.clientWidth;
  assert.equal(await page.locator(".view.timeline").evaluate(overflow), 0);
});

test("a ring that dropped its start says so, and names stay text", async (t) => {
  const text = SERVER.replace("start_unix_ns: 1045000000", "dropped: 9 $&").replaceAll(
    '"flusher"',
    '"<img src=x>"',
  );
  const page = await openReport(t, report("ring", text), "#timeline");
  assert.match((await texts(page, ".warnings")).join(), /ring of 1 thread .* 0 s to 0.045 s/);
  assert.match(await tooltip(page, 60, STATES), /Held by <img src=x> \(8\)/);
});

test("--from and --to crop it, and without a trace there is none", async (t) => {
  const page = await openReport(t, report("part", SERVER, "--from=60ms"), "#timeline");
  assert.match(await details(page), /^40.0 ms in sight/);
  assert.match(await tooltip(page, 10, HANDLE), /^≥50.0 ms handle .* does not have its beginning/);
  const plain = await openReport(t, report("plain", SERVER.split("--- trace")[0]));
  assert.equal(await plain.getByRole("link", { name: "Timeline" }).count(), 0);
});

test("speedscope opens the export", async (t) => {
  run("pathprof-export", ["--format=trace", "-o", "trace.json", "server.profpb"]);
  const page = await openFile(t, require.resolve("speedscope/dist/release/index.html"), "");
  await page.setInputFiles("input[type=file]", `${scratch}/trace.json`);
  await page.getByText("Sandwich").click();
  assert.match(await page.locator("tr", { hasText: "handle" }).innerText(), /70\.00ms.*25\.00ms/s);
});

test("a real program's longest wait names its lock and holder", async (t) => {
  const compiler = (process.env.CLANG ?? "clang-19").replace("clang", "clang++");
  const plugin = `-fpass-plugin=${build}/lib/libpathprof.so`;
  run(compiler, ["-O1", "-g", "-std=c++17", "-pthread", plugin, input("contended.cpp")]);
  run("sh", [
    "-c",
    "PATHPROF_TRACE=1 PATHPROF_CLOCK=append ./a.out && pathprof-show --html=real.html",
  ]);
  const page = await openReport(t, "real.html", "#timeline");
  await page.getByRole("link", { name: "journal" }).click();
  await settled(page);
  assert.match(await details(page), /Held by writer \(\d+\), which released it in flush/);
  await page.getByRole("region", { name: "Slowest calls" }).getByRole("link").click();
  await settled(page);
  assert.match(await details(page), /^[\d.]+ m?s append/);
});
