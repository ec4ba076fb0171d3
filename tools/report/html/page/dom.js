// Builds elements. Strings only ever become text nodes or attribute values, so nothing from a
// profile can be read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return setChildren(element, children);
}

/** Replaces an element's children. Arrays are flattened; null, undefined and false are dropped. */
export function setChildren(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== null && child !== false) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function span(className, ...children) {
  return html("span", { class: className }, children);
}

export function div(className, ...children) {
  return html("div", { class: className }, children);
}

/** Scrolls a new `pane`, and nothing around it, no further than it takes to show `elements`. */
export function reveal(pane, elements) {
  const MARGIN = 48;
  const outer = pane.getBoundingClientRect();
  const boxes = [...elements].map((element) => element.getBoundingClientRect());
  const [highest] = boxes.sort((a, b) => a.top - b.top);
  const hiddenBelow = boxes.at(-1).bottom + MARGIN - outer.bottom;
  pane.scrollTop = Math.min(hiddenBelow, highest.top - MARGIN - outer.top);
  if (highest.width >= outer.width) return;
  const left = Math.min(...boxes.map((box) => box.left));
  const right = Math.max(...boxes.map((box) => box.right));
  const centred = (left + right - outer.width) / 2;
  pane.scrollLeft =
    Math.min(Math.max(centred, highest.right - outer.width), highest.left) - outer.left;
}
