// The transformations that were applied, by the command line or the controls. A step has the `key`
// of its flag, its `patterns`, and the `ns` that it left out or moved.

import { duration, percent } from "../format.js";

export const GROUPINGS = ["function", "file", "folder", "class", "namespace", "library"];

export const leavesOut = ({ key }) => ["thread", "skip-thread", "focus", "ignore"].includes(key);

/** What the command line chose. */
export function writtenShape(steps) {
  const patternsOf = (key) => steps.find((step) => step.key === key)?.patterns;
  return {
    system: patternsOf("system") ? "fold" : "show",
    "group-by": patternsOf("group-by")?.[0] ?? "function",
    hidden: patternsOf("hide") ?? [],
  };
}

/** The values in force for those in the address, or null if they change nothing. */
export function shapeInForce(steps, asked) {
  const written = writtenShape(steps);
  const system = asked.system === "show" ? "show" : written.system;
  const by = GROUPINGS.includes(asked["group-by"]) ? asked["group-by"] : written["group-by"];
  const shape = { ...asked, system, "group-by": by };
  const changes = ([key, value]) => value && value !== written[key];
  return Object.entries(shape).some(changes) ? shape : null;
}

/** A sentence for each step that left out or hid anything. `wall` is the time that is left. */
export function describeSteps(steps, wall) {
  const whole = steps.filter(leavesOut).reduce((sum, { ns }) => sum + ns, wall);
  const describe = (step) => {
    const asked = step.patterns.map((pattern) => `--${step.key}=${pattern}`).join(" ");
    const time = duration(step.ns);
    if (step.unmatched)
      return `${asked} matches no ${step.key.endsWith("thread") ? "thread" : "frame"}.`;
    if (!leavesOut(step))
      return `${asked} charges ${time} (${percent(step.ns, wall)}) to the callers.`;
    return `${asked} leaves out ${time} of the ${duration(whole)} (${percent(step.ns, whole)}).`;
  };
  const sentences = steps.filter((step) => leavesOut(step) || step.key === "hide").map(describe);
  return whole > wall && wall > 0 ? [...sentences, "Percentages are of the rest."] : sentences;
}
