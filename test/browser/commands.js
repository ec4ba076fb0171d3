// A scratch folder, and pathprof's commands run in it. PATHPROF_BUILD names the build folder.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const build = resolve(process.env.PATHPROF_BUILD ?? "build");
export const require = createRequire(join(build, "test/browser/"));
export const scratch = mkdtempSync(join(tmpdir(), "pathprof-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function run(command, args, input) {
  const PATH = [`${build}/bin`, `${build}/test/bin`, process.env.PATH].join(":");
  const env = { ...process.env, PATH };
  return execFileSync(command, args, { cwd: scratch, env, input, maxBuffer: Infinity });
}

export function findProgram(name) {
  return run("sh", ["-c", `command -v ${name}`])
    .toString()
    .trim();
}

/** Writes a profile from the text form of test/unit/support/text_profile.h. */
export function writeProfile(name, text) {
  writeFileSync(join(scratch, name), run("text-profile", [], text));
}

/** Builds a.out with the plugin, and runs it once. Its profile is default.profpb. */
export function profileProgram(mode, ...flags) {
  const clang = [process.env.CLANG ?? "clang-19", `-fpass-plugin=${build}/lib/libpathprof.so`];
  run("env", [`PATHPROF_MODE=${mode}`, ...clang, "-O2", ...flags]);
  run("sh", ["-c", "rm -f default.profpb && ./a.out </dev/null"]);
}
