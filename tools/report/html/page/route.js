// The address after "#" holds all that the page shows, as "view?key=value". Controls only change
// the address, and views draw only from it, so every state is a link and Back undoes any step.

/** The transformations, named as their flags are. They stay when the view changes. */
export const SHAPE_KEYS = [
  "system",
  "focus",
  "ignore",
  "hide",
  "group-by",
  "thread",
  "skip-thread",
];

let lastStep = {};

export function currentRoute() {
  const [view, query = ""] = location.hash.slice(1).split(/\?(.*)/s);
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** The transformations in the address, with undefined for each that it lacks. */
export function currentShape() {
  const { parameters } = currentRoute();
  return Object.fromEntries(SHAPE_KEYS.map((key) => [key, parameters[key]]));
}

/** A parameter that is null, undefined or empty is left out. */
export function routeTo(view, parameters = {}) {
  const all = { ...parameters, ...currentShape(), ...parameters };
  const given = Object.entries(all).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `#${view}?${new URLSearchParams(given)}` : `#${view}`;
}

/** The present address, with some parameters changed. */
export function routeWith(changes) {
  const { view, parameters } = currentRoute();
  return routeTo(view, { ...parameters, ...changes });
}

/**
 * Changes some parameters. Changes in a row that name one `gesture`, such as the letters of a word,
 * are one step for Back.
 */
export function go(changes, gesture) {
  const continues = gesture && gesture === lastStep.gesture && location.hash === lastStep.address;
  location[continues ? "replace" : "assign"](routeWith(changes));
  lastStep = { gesture, address: location.hash };
}
