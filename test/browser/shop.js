// The profile of Inputs/shop.cpp, a small but realistic C++ program.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { profileProgram, run } from "./commands.js";

const path = fileURLToPath(new URL("Inputs/shop.cpp", import.meta.url));

/** Leaves default.profpb and report.html. */
export function reportShop() {
  profileProgram("all", "--driver-mode=g++", "-g", "-pthread", path);
  run("pathprof-show", ["--html=report.html"]);
}

/** The number of the first line that holds `text`. */
export function lineWith(text) {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.findIndex((line) => line.includes(text)) + 1;
}
