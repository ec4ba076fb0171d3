// Names, paths and source stay text, whatever they hold.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import { fixture, SOURCE } from "./fixture.js";
import {
  frames,
  openReport,
  press,
  run,
  scratch,
  settled,
  texts,
  writeProfile,
} from "./harness.js";

const MARKUP = `</script><!--"'><img src=x onerror=alert(1)>&amp;#?%zz\${1}@SCRIPT@`;
const path = `${scratch}/<img src=x onerror=alert(1)>&#.c`;
const hostile = { path, name: MARKUP, library: "__proto__", thread: MARKUP };
writeFileSync(path, Buffer.from(SOURCE.replace("a++;", `${MARKUP} // caf\xe9`), "latin1"));
writeProfile("default.profpb", fixture(hostile));
run("pathprof-show", ["--html=report.html"]);

async function assertText(page, selector) {
  assert.equal(await page.locator("img").count(), 0);
  const found = await texts(page, selector);
  assert.ok(
    found.some((text) => text.includes(MARKUP)),
    `${selector}: ${found}`,
  );
}

test("in every view of a report", async (t) => {
  const page = await openReport(t, "report.html");
  assert.ok((await page.title()).includes("<img src=x"));
  await assertText(page, "td");
  await page.locator("td a.function", { hasText: "onerror" }).first().click();
  await settled(page);
  await assertText(page, ".details h2");

  await page.getByRole("link", { name: "In the flame graph" }).click();
  await settled(page);
  assert.ok((await frames(page)).includes("__proto__ 60%"));
  await page.locator(".frame.match").hover();
  await assertText(page, ".pointed");

  await press(page, "4");
  await assertText(page, ".line.lit");
  await press(page, "5");
  await assertText(page, ".line");
  assert.match((await texts(page, ".virtual-list .line"))[4], /café$/);
  assert.deepEqual(await texts(page, ".annotated .path"), [path]);
});

test("in a comparison", async (t) => {
  writeProfile("<img src=x>.profpb", fixture({ ...hostile, ms: 50 }));
  run("pathprof-diff", ["--html=diff.html", "default.profpb", "<img src=x>.profpb"]);
  const page = await openReport(t, "diff.html");
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight");
  await assertText(page, ".pointed");
  await press(page, "o");
  await assertText(page, ".row");
});
