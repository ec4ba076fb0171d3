// The frame around every view: tabs, keys and help, and the loop that shows what the address says.
//
// A view is { id, title, create }, and `create(subject)` returns { element, show(parameters) }.
// `show` draws from the parameters alone. If they name something that the report lacks, it returns
// a sentence that says so. The element marked `data-start` takes the keys when nothing else has.

import { div, html, setChildren, span } from "./dom.js";
import { currentRoute, currentShape, routeTo } from "./route.js";
import { restoreTheme, toggleTheme } from "./theme.js";
import { showFields } from "./widgets/controls.js";

const main = document.querySelector("main");
const help = document.getElementById("help");
const inView = (selector) => main.querySelector(`.view:not([hidden]) ${selector}`);

function onKey(event, views) {
  if (event.ctrlKey || event.metaKey || event.altKey || help.open) return;
  if (event.target.matches("input, select")) {
    if (event.key !== "Escape") return;
    focusView();
  } else if (views[Number(event.key) - 1]) views[Number(event.key) - 1].tab.click();
  else if (event.key === "/") (inView("[data-search]") ?? inView("input"))?.select();
  else if (event.key === "t") toggleTheme();
  else if (event.key === "?") help.showModal();
  else return;
  event.preventDefault();
}

function focusView() {
  document.activeElement.blur();
  const start = inView("[data-start]") ?? main.querySelector(".view:not([hidden])");
  start?.focus({ preventScroll: true });
}

// Drawing anew can remove the element that has the focus. The pane that held it then takes it.
async function keepingFocus(draw) {
  const pane = document.activeElement.parentElement?.closest("[tabindex='0']");
  await draw();
  if (document.activeElement === document.body) pane?.focus({ preventScroll: true });
  if (document.activeElement === document.body) focusView();
}

class Shell {
  #views;
  #subjectFor;
  #busy = false;
  #shown;
  #notice = html("p", { class: "notice", role: "alert" });

  constructor(views, subjectFor) {
    this.#views = views;
    this.#subjectFor = subjectFor;
    main.before(this.#notice);
  }

  /** An address that comes while another is being drawn waits its turn. */
  async follow() {
    if (this.#busy) return;
    main.ariaBusy = this.#busy = true;
    try {
      let address;
      while (address !== location.hash) {
        address = location.hash;
        await keepingFocus(() => this.#show(currentRoute()));
      }
      main.dataset.route = address;
    } catch (error) {
      showFailure(error);
    }
    main.ariaBusy = this.#busy = false;
  }

  async #show({ view: id, parameters }) {
    const named = this.#views.find((candidate) => candidate.id === id);
    const view = named ?? this.#views[0];
    const subject = await this.#subjectFor(view);
    if (subject !== view.subject) view.instance = await view.create(subject);
    view.subject = subject;
    const { instance } = view;
    this.#reveal(instance.element);
    showFields(document.body);
    const problem = await instance.show(parameters);
    setChildren(this.#notice, id && !named ? `This report has no view named ${id}.` : problem);

    view.parameters = parameters;
    for (const each of this.#views) {
      each.tab.href = routeTo(each.id, { ...each.parameters, ...currentShape() });
      each.tab.ariaCurrent = each === view ? "page" : null;
    }
    if (view !== this.#shown) focusView();
    this.#shown = view;
  }

  #reveal(element) {
    for (const child of [...main.children]) {
      if (this.#views.some(({ instance }) => instance?.element === child))
        child.hidden = child !== element;
      else child.remove();
    }
    element.tabIndex = -1;
    if (!element.isConnected) main.append(element);
  }
}

export function showFailure(error) {
  const message = `This report cannot be shown: ${error.message}`;
  setChildren(main, html("p", { class: "empty", role: "alert" }, message));
  console.error(error);
}

/** `subjectFor(view)` gives what a view shows. The view is made anew whenever that is another. */
export function startShell({ title, warnings, views, subjectFor }) {
  restoreTheme();
  for (const view of views) {
    view.tab = html("a", { href: routeTo(view.id), onclick: focusView }, view.title);
  }
  if (warnings.length) {
    const badge = { class: "badge warning", title: "Warnings about these figures" };
    views[0].tab.append(html("span", badge, `⚠ ${warnings.length}`));
  }
  const tabs = views.map((view) => view.tab);
  setChildren(
    document.querySelector("header"),
    span("brand", "path", html("b", {}, "prof")),
    html("nav", { "aria-label": "Views" }, tabs),
    html("span", { class: "subject", title }, title),
    div(
      "actions",
      html("button", { onclick: toggleTheme, title: "Light or dark (t)" }, "Theme"),
      html("button", { onclick: () => help.showModal(), title: "Keys and licences (?)" }, "Help"),
    ),
  );
  const shell = new Shell(views, subjectFor);
  addEventListener("hashchange", () => shell.follow());
  addEventListener("keydown", (event) => onKey(event, views));
  shell.follow();
}
