// The controls of a toolbar.

import { html } from "../dom.js";

/** A row of buttons, one of them pressed. `choices` maps each value to its title. */
export function segmented(label, choices, onChoose) {
  const buttons = Object.entries(choices).map(([value, title]) =>
    html("button", { value, onclick: () => onChoose(value) }, title),
  );
  return {
    element: html("div", { class: "segmented", role: "group", "aria-label": label }, buttons),
    set(value) {
      for (const button of buttons) button.ariaPressed = button.value === value;
    },
  };
}

/** A search field. Enter or the down arrow moves on to the element that `results` returns. */
export function searchBox(label, onChange, results) {
  const input = html("input", {
    type: "search",
    placeholder: `${label}  ( / )`,
    "aria-label": label,
    spellcheck: "false",
    oninput: () => onChange(input.value),
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      results().focus();
    },
  });
  return input;
}

/** Tests names against a query: as plain text, or as a regular expression if it is one. */
export function matcher(query) {
  const text = query.toLowerCase();
  const contains = (name) => name.toLowerCase().includes(text);
  try {
    const pattern = new RegExp(query, "i");
    return (name) => pattern.test(name) || contains(name);
  } catch {
    return contains;
  }
}
