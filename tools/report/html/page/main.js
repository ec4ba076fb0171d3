// Starts the page, as a report of one profile or as a comparison of two.

import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/panels.css";
import "./styles/lists.css";
import "./styles/flame.css";
import "./styles/source.css";
import "./styles/paths.css";
import "./styles/narrow.css";

import { loadPart } from "./parts.js";
import { ShapeBar } from "./shape_bar.js";
import { showFailure, startShell } from "./shell.js";
import { branchesView } from "./views/branches.js";
import { changesView } from "./views/changes.js";
import { diffFlameView } from "./views/diff_flame.js";
import { flameView } from "./views/flame.js";
import { functionsView } from "./views/functions.js";
import { latencyView } from "./views/latency.js";
import { loopsView } from "./views/loops.js";
import { overviewView } from "./views/overview.js";
import { pathsView } from "./views/paths.js";
import { sourceView } from "./views/source.js";
import { timelineView } from "./views/timeline.js";

function reportViews(index) {
  return [
    { id: "overview", title: "Overview", create: overviewView, shaped: true },
    { id: "flame", title: "Flame graph", create: flameView, shaped: true },
    { id: "functions", title: "Functions", create: functionsView, shaped: true },
    { id: "paths", title: "Paths", create: pathsView },
    { id: "source", title: "Source", create: sourceView },
    { id: "loops", title: "Loops", create: loopsView },
    { id: "branches", title: "Branches", create: branchesView },
    ...(index.latency ? [{ id: "latency", title: "Latency", create: latencyView }] : []),
    ...(index.timeline ? [{ id: "timeline", title: "Timeline", create: timelineView }] : []),
  ];
}

function diffViews() {
  return [
    { id: "flame", title: "Flame graph", create: diffFlameView },
    { id: "functions", title: "Functions", create: changesView },
  ];
}

function start(index) {
  const { subject: title, warnings } = index;
  document.title = `${title} – pathprof`;
  if (index.kind === "diff") {
    startShell({ title, warnings, views: diffViews(), subjectFor: () => index });
    return;
  }
  const bar = new ShapeBar(index);
  document.querySelector("header").after(bar.element);
  const subjectFor = (view) => bar.reportFor(view);
  startShell({ title, warnings, views: reportViews(index), subjectFor });
}

loadPart("index").then(start).catch(showFailure);
