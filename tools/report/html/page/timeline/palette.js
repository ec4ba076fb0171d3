// The theme's colours as a canvas takes them. It knows no CSS variables, so an element resolves them.

import { html } from "../dom.js";

const VARIABLES = {
  text: "text",
  muted: "muted",
  rule: "rule",
  surface: "surface",
  heading: "page",
  selected: "link",
  running: "frame-plain",
  library: "frame-library",
  match: "frame-match",
  blocked: "frame-waiting",
  preempted: "timeline-preempted",
  lock: "frame-slower",
  lost: "warning-wash",
};
export const CALL_COLOURS = 5;

export function readPalette(within) {
  const probe = within.appendChild(html("i", { class: "code" }));
  const resolve = (variable) => {
    probe.style.color = `var(--${variable})`;
    return getComputedStyle(probe).color;
  };
  const palette = {
    ...Object.fromEntries(Object.entries(VARIABLES).map(([use, name]) => [use, resolve(name)])),
    calls: Array.from({ length: CALL_COLOURS }, (_, i) => resolve(`timeline-call-${i}`)),
    font: `11.5px ${getComputedStyle(probe).fontFamily}`,
  };
  probe.remove();
  return palette;
}

export function onThemeChange(react) {
  new MutationObserver(react).observe(document.documentElement, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", react);
}
