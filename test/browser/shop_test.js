// Reading the report of a realistic C++ program.

import assert from "node:assert/strict";
import { test } from "node:test";

import { click, clipped, notice, openReport, press, texts, visit } from "./harness.js";
import { lineWith, reportShop } from "./shop.js";

reportShop();

const NS = { s: 1e9, ms: 1e6, µs: 1e3, ns: 1 };
const nanoseconds = (text) => {
  const [, value, unit] = text.match(/([\d.]+) (\S?s)/);
  return value * NS[unit];
};
const numbers = async (page, selector) => (await texts(page, selector)).map(Number);
const chosenLine = async (page) => (await numbers(page, "[aria-selected=true] .line-number"))[0];

test("a small inlined function has one total, and its callers have shares", async (t) => {
  const page = await openReport(t, "report.html", "#functions?f=shop::pause&q=pause");
  const [total] = await texts(page, ".row .number:nth-child(5)");
  assert.match(total, /^≥/);
  const shares = await texts(page, ".details table:first-of-type td:nth-child(2)");
  assert.ok(shares.length > 0 && shares.every((share) => share.endsWith("%")), shares.join());
  await visit(page, "flame?q=pause");
  const [matched] = await texts(page, ".found");
  assert.ok(total.endsWith(matched.split(" ")[0]), `${total}, ${matched}`);
});

test("a function that waited has its whole self time in every view", async (t) => {
  const page = await openReport(t, "report.html", "#functions?q=nanosleep");
  const self = (await texts(page, ".row .number"))[0].match(/[\d.]+ ms/)[0];
  for (const [hash, expected] of [
    ["flame?direction=up", `nanosleep ${self} (`],
    ["flame", `self ${self}, `],
  ]) {
    await visit(page, hash);
    await page.locator("g.frame").evaluateAll((all) => {
      const frame = all.find((each) => each.getAttribute("name") === "nanosleep");
      frame.dispatchEvent(new MouseEvent("mousemove"));
    });
    const [pointed] = await texts(page, ".pointed");
    assert.ok(pointed.includes(expected), `${pointed} lacks ${expected}`);
  }
});

test("a recursive call has a dash and a reason, not 0 ns", async (t) => {
  const page = await openReport(t, "report.html", "#functions?f=shop::parseTerm");
  const rows = await texts(page, ".details table:last-of-type tr");
  assert.match(rows.join("\n"), /^shop::parseSum recursive – – [\d,]+$/m);
  assert.match((await texts(page, ".details p")).join(), /counted once/);
});

test("searches see the names that are shown, as plain text first", async (t) => {
  const page = await openReport(t, "report.html", "#functions?sort=name&q=shop::");
  const found = async (query) => {
    await visit(page, `functions?sort=name&q=${encodeURIComponent(query)}`);
    return texts(page, ".row .name");
  };
  const names = await found("^shop::\\w+$");
  assert.equal(names.at(-1), "shop::Zeal");
  for (const name of await found("shop::Catalogue::")) {
    assert.ok((await found(name)).includes(name), name);
  }
  const operators = await found("operator()");
  assert.ok(operators.length > 0 && operators.every((name) => name.includes("operator()")));
  assert.ok((await found("alloc")).every((name) => /alloc/i.test(name)));
});

test("the picker takes the very name, and finds an inlined function in its caller", async (t) => {
  const page = await openReport(t, "report.html", "#paths");
  await press(page, "/", ..."pause", "Enter");
  assert.match((await texts(page, ".title"))[0], /^shop::pause inlined in /);
  assert.deepEqual(await numbers(page, ".leading .lit .line-number"), [lineWith("void pause")]);
  await press(page, "/", ..."no such", "Enter");
  assert.deepEqual(await texts(page, ".picker .none"), ["No function with paths matches."]);
});

test("a path lights no test that it passes by, and dims only code that it did not run", async (t) => {
  const page = await openReport(t, "report.html", "#paths?f=shop::classify");
  const test = lineWith("the second test");
  const tested = new Set();
  for (let i = await page.locator(".row.path").count(); i > 0; i--) {
    const lit = await numbers(page, ".lit .line-number");
    assert.equal(lit.includes(test), !lit.includes(lineWith("std::string cheap")));
    assert.ok(!(await numbers(page, ".passed .line-number")).includes(lineWith("return 0;")));
    tested.add(lit.includes(test));
    await press(page, "ArrowDown");
  }
  assert.equal(tested.size, 2);
});

test("the source marks what never ran, finds text and lines, and sums copies", async (t) => {
  const page = await openReport(t, "report.html", "#source?file=shop.cpp&line=1");
  const [first, last] = [lineWith("unrun begins"), lineWith("unrun ends")];
  assert.match((await texts(page, ".legend"))[0], /^\d+ of \d+ lines with code never ran/);
  await visit(page, `source?file=shop.cpp&line=${first - 1}`);
  await press(page, "u");
  assert.equal(await chosenLine(page), first);
  const unrun = await numbers(page, ".line.unrun .line-number");
  for (let line = first; line <= last; line++) assert.ok(unrun.includes(line), `${line}`);

  await press(page, "/", ..."weigh<", "Enter", "n");
  assert.equal(await chosenLine(page), lineWith("weigh<30>"));
  assert.match((await texts(page, ".annotated .found"))[0], /^2 of 3 lines/);
  await press(page, "/", ...`:${lineWith("in each copy")}`);
  assert.deepEqual(await texts(page, "[aria-selected=true] .chip"), [
    "amount % 4 == 0: no, 75.0%; yes, 25.0%",
  ]);
  await page.locator(".line-details summary").click();
  const hosts = await page.locator(".line-details .copy a:visible").allTextContents();
  assert.deepEqual(hosts.map((name) => name.match(/weigh\W(\d+)/)[1]).sort(), ["3", "30", "300"]);
  assert.equal(await notice(page), "");
});

test("the hottest lines are in the order of the column that is chosen", async (t) => {
  const page = await openReport(t, "report.html", "#source?file=shop.cpp");
  for (const column of [1, 2]) {
    const times = [];
    for (const link of await page.locator(".hot a").all()) {
      await visit(page, (await link.getAttribute("href")).slice(1));
      const [time] = await texts(page, `.line[aria-selected=true] > :nth-child(${column})`);
      times.push(nanoseconds(time));
    }
    assert.ok(times.length > 3);
    assert.deepEqual(
      times,
      times.toSorted((a, b) => b - a),
    );
    await click(page, "Self");
  }
});

// The least contrast, as WCAG 2 defines it, of any text in the matches.
function leastContrast(elements) {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const linear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = channels(colour).map((c) => linear(c / 255));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const contrast = (element) => {
    let behind = element;
    while (channels(getComputedStyle(behind).backgroundColor)[3] === 0) {
      if (getComputedStyle(behind).opacity < 1) return 0;
      behind = behind.parentElement;
    }
    const both = [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
    const [dark, light] = both.map(luminance).sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05);
  };
  return elements.length > 0 ? Math.min(...elements.map(contrast)) : 0;
}

test("all source can be read, dimmed or not, in both themes", async (t) => {
  const page = await openReport(t, "report.html");
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const hash of [`source?line=${lineWith("unrun begins")}`, "paths?f=shop::classify"]) {
      await visit(page, hash);
      const least = await page.locator(".view:not([hidden]) .line *").evaluateAll(leastContrast);
      assert.ok(least >= 4.5, `${colorScheme} ${hash}: ${least}`);
    }
  }
});

test("every view fits every window", async (t) => {
  const page = await openReport(t, "report.html");
  for (const width of [1280, 1024, 390]) {
    await page.setViewportSize({ width, height: 700 });
    for (const view of ["overview", "flame", "functions", "paths", "source", "loops", "branches"]) {
      await visit(page, view);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, view);
      if (width > 390) assert.deepEqual(await clipped(page, ".sortable .number"), []);
      for (const pane of await page.locator(".view:not([hidden]) .split > *").all()) {
        assert.ok((await pane.boundingBox()).width >= 240, `${view} at ${width}`);
      }
    }
    for (const tab of await page.locator("nav a").all()) {
      const box = await tab.boundingBox();
      assert.ok(box.x + box.width <= width);
    }
  }
});
