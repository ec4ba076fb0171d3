// Starts the page, as a report of one profile or as a comparison of two.

import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/panels.css";
import "./styles/lists.css";
import "./styles/flame.css";
import "./styles/source.css";
import "./styles/paths.css";

import { loadPart } from "./parts.js";
import { Report } from "./report.js";
import { showFailure, startShell } from "./shell.js";
import { branchesView } from "./views/branches.js";
import { changesView } from "./views/changes.js";
import { diffFlameView } from "./views/diff_flame.js";
import { flameView } from "./views/flame.js";
import { functionsView } from "./views/functions.js";
import { loopsView } from "./views/loops.js";
import { overviewView } from "./views/overview.js";
import { pathsView } from "./views/paths.js";
import { sourceView } from "./views/source.js";

function reportViews(index) {
  const report = new Report(index);
  return [
    { id: "overview", title: "Overview", create: () => overviewView(report) },
    { id: "flame", title: "Flame graph", create: () => flameView(report) },
    { id: "functions", title: "Functions", create: () => functionsView(report) },
    { id: "paths", title: "Paths", create: () => pathsView(report) },
    { id: "source", title: "Source", create: () => sourceView(report) },
    { id: "loops", title: "Loops", create: () => loopsView(report) },
    { id: "branches", title: "Branches", create: () => branchesView(report) },
  ];
}

function diffViews(index) {
  return [
    { id: "flame", title: "Flame graph", create: () => diffFlameView(index) },
    { id: "functions", title: "Functions", create: () => changesView(index) },
  ];
}

loadPart("index")
  .then((index) => {
    document.title = `${index.subject} – pathprof`;
    const views = index.kind === "diff" ? diffViews(index) : reportViews(index);
    startShell({ subject: index.subject, warnings: index.warnings, views });
  })
  .catch(showFailure);
