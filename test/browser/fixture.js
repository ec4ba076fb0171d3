// A small profile with known figures, in the text form of test/unit/support/text_profile.h.
//
// main (10 ms of its own) calls `together` (30 ms) and `rest` (0 ms), which waits 60 ms in a
// library function. The two branches of `together` always go the same way.

export const SOURCE = `/* A comment
   over two lines: if */
void together(int first, int second) {
  if (first)
    a++;
  if (second)
    b++;
}
void rest(void) { nap(); }
int main(void) {
  for (int i = 0; i < 1000; i++) together(i % 4, i % 4);
  rest();
}
void unused(void) {}
`;

// A string in protobuf's text format.
function quoted(text) {
  const escape = (byte) => `\\${byte.toString(8).padStart(3, "0")}`;
  return `"${[...Buffer.from(text)].map(escape).join("")}"`;
}

export function fixture({ path, name = "together", library = "nap", thread = "app", ms = 30 }) {
  const lines = [3, 4, 5, 6, 7, 8].map((line) => `locations { line: ${line} function: 0 }`);
  const block = (location, rest) =>
    `blocks { locations: ${location} weights: 2 branch: ${location} ${rest} }`;
  const frame = (fields, calls, ns) =>
    `contexts { module: 1 ${fields} calls: ${calls} clocked_calls: ${calls} clocked_ns: ${ns} }`;
  return `
--- run
arguments: ${quoted(name)}
--- module 1
mode: ALL has_lines: true counters: 12
files { path: ${quoted(path)} }
${lines.join("\n")}
locations { line: 9 function: 1 }
locations { line: 10 function: 2 }
locations { line: 11 function: 2 }
locations { line: 12 function: 2 }
locations { line: 14 function: 3 }
functions {
  symbol: ${quoted(name)} location: 1 entries: ENTRIES_COUNTED calls_counter: 4
  graph {
    paths: 4 array_counter: 0 array_paths: 4
    ${block(2, "start: 0 edges { to: 1 } edges { to: 2 value: 2 }")}
    ${block(3, "edges { to: 2 }")}
    ${block(4, "edges { to: 3 } edges { to: 4 value: 1 }")}
    ${block(5, "edges { to: 4 }")}
    ${block(6, "")}
  }
}
functions { symbol: "rest" location: 7 entries: ENTRIES_COUNTED calls_counter: 6 }
functions { symbol: "main" location: 8 entries: ENTRIES_COUNTED calls_counter: 8 }
functions { symbol: "unused" location: 11 entries: ENTRIES_COUNTED calls_counter: 10 }
bodies { slots { function: 0 } }
bodies { slots { function: 1 } slots { kind: EXTERNAL callee: ${quoted(library)} location: 7 } }
bodies { slots { function: 2 } slots { kind: CALL location: 9 } slots { kind: CALL location: 10 } }
--- counts
module: 1 gaps: [0, 3] values: [750, 250]
--- thread
name: ${quoted(thread)} main: true threads: 1 cpu_ns: ${(10 + ms) * 1e6}
contexts { kind: ROOT }
${frame("parent: 0 body: 2", 1, 10e6)}
${frame("parent: 1 body: 0 site: 1", 1000, ms * 1e6)}
${frame("parent: 1 body: 1 site: 2", 1, 0)}
${frame("parent: 3 body: 1 slot: 1 off_cpu_ns: 60000000", 1, 60e6)}
`;
}
