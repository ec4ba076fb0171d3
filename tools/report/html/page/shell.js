// The frame around every view: tabs, theme, keys and help. A view is { id, title, create }, and
// `create` returns { element, show(parameters) }.

import { div, html, setChildren, span } from "./dom.js";
import { currentRoute, routeTo } from "./route.js";

function toggleTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

function onKey(event, views) {
  const help = document.getElementById("help");
  if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.target.matches("input, select")) return;
  const view = views[Number(event.key) - 1];
  if (view) view.tab.click();
  else if (event.key === "/") document.querySelector(".view:not([hidden]) input")?.select();
  else if (event.key === "t") toggleTheme();
  else if (event.key === "?") help.showModal();
  else return;
  event.preventDefault();
}

async function showRoute(views, main) {
  const address = location.hash;
  const { view: id, parameters } = currentRoute();
  const view = views.find((candidate) => candidate.id === id) ?? views[0];
  main.setAttribute("aria-busy", "true");
  const instance = await (view.instance ??= view.create());
  if (address !== location.hash) return;

  const entered = !instance.element.isConnected || instance.element.hidden;
  if (!instance.element.isConnected) main.append(instance.element);
  for (const element of main.children) element.hidden = element !== instance.element;
  for (const { tab } of views) tab.ariaCurrent = tab === view.tab ? "page" : null;
  view.tab.href = routeTo(view.id, parameters);
  await instance.show(parameters);
  if (address !== location.hash) return;
  if (entered) instance.element.querySelector("[data-start]")?.focus({ preventScroll: true });
  main.setAttribute("aria-busy", "false");
  main.dataset.route = address;
}

export function showFailure(error) {
  const message = `This report cannot be shown: ${error.message}`;
  setChildren(
    document.querySelector("main"),
    html("p", { class: "empty", role: "alert" }, message),
  );
  console.error(error);
}

export function startShell({ subject, warnings, views }) {
  for (const view of views) view.tab = html("a", { href: routeTo(view.id) }, view.title);
  if (warnings.length) {
    const title = "Warnings about these figures";
    views[0].tab.append(html("span", { class: "badge warning", title }, `⚠ ${warnings.length}`));
  }
  const help = () => document.getElementById("help").showModal();
  setChildren(
    document.querySelector("header"),
    span("brand", "path", html("b", {}, "prof")),
    html(
      "nav",
      { "aria-label": "Views" },
      views.map((view) => view.tab),
    ),
    html("span", { class: "subject", title: subject }, subject),
    div(
      "actions",
      html("button", { onclick: toggleTheme, title: "Light or dark (t)" }, "Theme"),
      html("button", { onclick: help, title: "Keys and licences (?)" }, "Help"),
    ),
  );
  const main = setChildren(document.querySelector("main"));
  const show = () => showRoute(views, main).catch(showFailure);
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => onKey(event, views));
  show();
}
