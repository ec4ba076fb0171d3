// The controls of a toolbar. Each stands for one `key` of the address. Using it sets that key, and
// makes the changes in `also`, which clear whatever then no longer applies.

import { html } from "../dom.js";
import { currentRoute, go } from "../route.js";

/** A row of buttons, one of them pressed. `choices` maps each value to its title. */
export function segmented(label, key, choices, also = {}) {
  const buttons = Object.entries(choices).map(([value, title]) =>
    html("button", { value, onclick: () => go({ [key]: value, ...also }) }, title),
  );
  return {
    element: html("div", { class: "segmented", role: "group", "aria-label": label }, buttons),

    /** Returns the value in force: the parameter's, or else `usual`. */
    show(parameters, usual = buttons[0].value) {
      const value = Object.hasOwn(choices, parameters[key]) ? parameters[key] : usual;
      for (const button of buttons) button.ariaPressed = button.value === value;
      return value;
    },
  };
}

/** A search field. Enter or the down arrow moves on to the element that `results` returns. */
export function searchBox(label, key, results, also = {}) {
  return html("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "data-key": key,
    spellcheck: "false",
    oninput: (event) => go({ [key]: event.target.value, ...also }, `typing ${key}`),
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      results().focus();
    },
  });
}

/** Makes the fields in `element` say what the address does, as they may not after Back. */
export function showFields(element) {
  const { parameters } = currentRoute();
  for (const field of element.querySelectorAll("[data-key]")) {
    const value = parameters[field.dataset.key] ?? "";
    if (field.value !== value) field.value = value;
  }
}
