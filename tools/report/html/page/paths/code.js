// The source behind a function's graph, which inlining can spread over many files. A "place" is a
// file and a line as one number (see explorer_json.cpp), or 0 if it is unknown.

const LINES_PER_FILE = 2 ** 32;

export const fileOf = (place) => Math.floor(place / LINES_PER_FILE);
export const lineOf = (place) => place % LINES_PER_FILE;

export class GraphCode {
  #report;
  #sources;

  static async load(report, id, details, graph) {
    const code = new GraphCode();
    code.#report = report;
    code.id = id;
    code.details = details;
    const files = new Set(graph.blocks.flatMap((block) => block.places.map(fileOf)));
    for (const { place } of details.outcomes) if (place) files.add(fileOf(place));
    files.add(report.functions.file[id]);
    const load = async (file) => [file, await report.source(file)];
    code.#sources = new Map(await Promise.all([...files].map(load)));
    return code;
  }

  definition(id) {
    const { file, line } = this.#report.functions;
    return line[id] && file[id] * LINES_PER_FILE + line[id];
  }

  source(place) {
    return place ? this.#sources.get(fileOf(place)) : null;
  }

  text(place) {
    return this.source(place)?.text.text(lineOf(place)) ?? "";
  }

  /** "line 12" in the function's own file, and otherwise "vector.h:12". */
  name(place) {
    if (fileOf(place) === this.#report.functions.file[this.id]) return `line ${lineOf(place)}`;
    return this.#report.lineName(fileOf(place), lineOf(place));
  }

  /** The line that best stands for a block: its branch, or its first line that is not a helper's. */
  headline({ branch, edges, places }) {
    if (edges.length > 1 && places.includes(branch)) return branch;
    const decided = this.details.outcomes[edges[0]?.outcomes[0]]?.place;
    return places.find((place) => this.owner(place) === this.owner(branch)) ?? places[0] ?? decided;
  }

  /** The definition of the function whose source a place is. Templates' instances share one. */
  owner(place) {
    const id = this.source(place)?.figures.get(lineOf(place))?.function;
    const definition = this.definition(id ?? this.id);
    return definition && fileOf(definition) === fileOf(place) ? definition : place;
  }
}
