// How quick the page's timeline is with a million calls, and with a thousandth of that.
// Usage, after scripts/test: node bench/timeline.mjs

import { statSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { build, openReport, run, scratch, visit } from "../test/browser/harness.js";

// Four threads, each of whose requests is five calls.
const PROGRAM = `#include <pthread.h>
#include <stdlib.h>
static volatile int sink;
#define STEP(name, body) __attribute__((noinline)) void step_##name(int n) { body; sink++; }
STEP(spin, for (int i = 0; i < n % 97 * 9; i++) sink++)
STEP(read, step_spin(n))
STEP(write, step_spin(n * 7))
STEP(request, step_read(n); step_write(n))
static void* serve(void* requests) {
  for (int i = 0; i < atoi(requests); i++) step_request(i);
  return 0;
}
int main(int argc, char** argv) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, serve, argv[1]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
}`;

// Zooms in and out again, a step for each frame. Reading a pixel makes the browser finish drawing.
async function frameTimes(canvas) {
  const times = [];
  for (let step = 0; step < 200; step++) {
    let start;
    requestAnimationFrame(() => (start = performance.now()));
    const wheel = { ctrlKey: true, deltaY: step < 100 ? -12 : 12, clientX: 600, cancelable: true };
    canvas.dispatchEvent(new WheelEvent("wheel", wheel));
    await new Promise(requestAnimationFrame);
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b).map((ms) => ms.toFixed(1));
}

async function timed(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

writeFileSync(`${scratch}/app.c`, PROGRAM);
const plugin = `-fpass-plugin=${build}/lib/libpathprof.so`;
run(process.env.CLANG ?? "clang-19", ["-O1", "-pthread", plugin, "app.c"]);

for (const calls of [1000, 1000000]) {
  test(`${calls} calls`, async (t) => {
    const settings = ["TRACE=1", "TRACE_KB=16384", "CLOCK=step_*", `FILE=${calls}.profpb`];
    run("env", [...settings.map((each) => `PATHPROF_${each}`), "./a.out", `${calls / 20}`]);
    run("pathprof-show", ["--html=page.html", `${calls}.profpb`]);
    const page = await openReport(t, "page.html");
    const opening = await timed(() => visit(page, "timeline"));
    const flame = await timed(() => visit(page, "timeline?span=0..100"));
    const frames = await page.locator("canvas").evaluate(frameTimes);
    const megabytes = (statSync(`${scratch}/page.html`).size / 1e6).toFixed(1);
    t.diagnostic(`page ${megabytes} MB, opens in ${opening} ms, flame graph of all in ${flame} ms`);
    t.diagnostic(`a frame takes ${frames[100]} ms, and 19 in 20 at most ${frames[190]} ms`);
  });
}
