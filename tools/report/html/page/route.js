// The address after "#" holds what the page shows, as "view?key=value", so every state is a link
// and the browser's Back button works.

export function currentRoute() {
  const [view, query = ""] = location.hash.slice(1).split(/\?(.*)/s);
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function routeTo(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `#${view}?${new URLSearchParams(given)}` : `#${view}`;
}

/** Goes to a route with no new entry in the history: for steps as small as a key press. */
export function replaceRoute(route) {
  location.replace(route);
}
