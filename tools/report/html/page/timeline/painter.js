// Draws one frame of the timeline.
//
// A pixel can hold thousands of calls. So all that end within one are drawn as one column, as strong
// as the share of it that they cover, and a search then skips to the next pixel.

import { fitName, plural } from "../format.js";
import { BEGIN_SEEN, END_SEEN, firstAbove, MEASURED } from "./tracks.js";

export const RULER_HEIGHT = 24;
export const HEADING_HEIGHT = 24;
export const ROW_HEIGHT = 18;
const SAMPLE_HEIGHT = 4;
const TICK_SPACING = 110;
const STRENGTHS = 3;
const SAMPLED_STRENGTH = 0.45;

/** The ruler's marks as [ns, label], at round times. */
function rulerMarks([from, to], width) {
  const rough = Math.max(((to - from) * TICK_SPACING) / width, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const [size, unit] = to < 1e9 ? [1e6, "ms"] : [1e9, "s"];
  const decimals = Math.max(Math.ceil(Math.log10(size / step) - 1e-9), 0);
  return Array.from({ length: Math.ceil((to - from) / step) + 1 }, (_, i) => {
    const ns = (Math.floor(from / step) + i) * step;
    return [ns, `${(ns / size).toFixed(decimals)} ${unit}`];
  });
}

export class Painter {
  /** `scene` has the `sight`, `width`, `height`, `palette`, `trace` and `matches` of a search. */
  constructor(context, scene) {
    Object.assign(this, scene, { context });
    [this.from, this.to] = scene.sight;
    this.scale = scene.width / (this.to - this.from);
    context.font = this.palette.font;
    context.textBaseline = "middle";
    this.letterWidth = context.measureText("m").width;
    this.marks = rulerMarks(scene.sight, scene.width);
  }

  /** It stays near the canvas, whose coordinates lose precision far from it. */
  x(ns) {
    return Math.min(Math.max((ns - this.from) * this.scale, -4), this.width + 4);
  }

  fill(colour, x, y, width, height, strength = 1) {
    if (colour !== this.colour) this.context.fillStyle = this.colour = colour;
    this.context.globalAlpha = strength;
    this.context.fillRect(x, y, width, height);
  }

  write(text, x, y, room, colour = this.palette.text) {
    const letters = Math.floor(room / this.letterWidth);
    if (letters < 3) return;
    this.context.fillStyle = this.colour = colour;
    this.context.globalAlpha = 1;
    this.context.fillText(text.length > letters ? `${text.slice(0, letters - 1)}…` : text, x, y);
  }

  /** `look` has `colour(i)` and may have `strength(i)`, `label(i, letters)` and `decorate`. */
  track(track, y, height, look) {
    const { begins, ends, covered } = track;
    let run = null; // Columns that look alike are drawn together.
    const flush = () => run && this.fill(run.colour, run.x, y, run.width, height, run.strength);
    let i = firstAbove(ends, this.from - 1);
    while (i < track.size && begins[i] <= this.to) {
      const [left, right] = [this.x(begins[i]), this.x(ends[i])];
      if (right - left >= 2) {
        this.bar(i, left, right, y, height, look);
        i++;
        continue;
      }
      const x = Math.floor(left);
      const next = Math.max(firstAbove(ends, this.from + (x + 1) / this.scale, i), i + 1);
      const share = Math.min((covered[next] - covered[i]) * this.scale, 1);
      const density = look.solid ? 1 : Math.max(Math.ceil(share * STRENGTHS), 1) / STRENGTHS;
      const strength = (0.25 + 0.75 * density) * (look.strength?.(i) ?? 1);
      const colour = look.colour(i, next);
      const width = Math.max(Math.round(this.x(ends[next - 1])) - x, 1);
      if (run?.colour === colour && run.strength === strength && x <= run.x + run.width) {
        run.width = Math.max(run.width, x + width - run.x);
      } else {
        flush();
        run = { colour, strength, x, width };
      }
      i = next;
    }
    flush();
  }

  bar(i, left, right, y, height, look) {
    const width = right - left - (right - left > 4 ? 1 : 0);
    this.fill(look.colour(i, i + 1), left, y, width, height, look.strength?.(i) ?? 1);
    look.decorate?.(i, left, left + width);
    const start = Math.max(left, 0) + 6;
    const room = Math.min(right, this.width) - start - 4;
    const letters = room / this.letterWidth;
    if (look.label && letters >= 3) this.write(look.label(i, letters), start, y + height / 2, room);
  }

  // A notch marks an end that was not seen, beyond which the call may go on.
  notch(x, y, direction) {
    const { context } = this;
    context.fillStyle = this.colour = this.palette.surface;
    context.globalAlpha = 1;
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + 5 * direction, y + (ROW_HEIGHT - 1) / 2);
    context.lineTo(x, y + ROW_HEIGHT - 1);
    context.fill();
  }

  calls(track, y) {
    const { trace, palette, matches } = this;
    const nameOf = (i) => trace.stacks.name[track.get("stack", i)];
    const matched = matches?.in(track);
    this.track(track, y, ROW_HEIGHT - 1, {
      colour(i, next) {
        if (matched) return matched[next] > matched[i] ? palette.match : palette.running;
        if (trace.isLibrary(track.get("stack", i))) return palette.library;
        return palette.calls[nameOf(i) % palette.calls.length];
      },
      strength: (i) => (track.get("flags", i) & MEASURED ? 1 : SAMPLED_STRENGTH),
      label: (i, letters) => fitName(trace.shortNames[nameOf(i)], letters),
      decorate: (i, left, right) => {
        const flags = track.get("flags", i);
        if (!(flags & MEASURED) || right - left < 12) return;
        if (!(flags & BEGIN_SEEN)) this.notch(left, y, 1);
        if (!(flags & END_SEEN)) this.notch(right, y, -1);
      },
    });
  }

  /** The row beneath a thread's name: when it ran, and when it waited for what. */
  states({ levels, waits, locks, lost }, y) {
    const { palette, trace } = this;
    const height = ROW_HEIGHT - 1;
    for (const span of lost) {
      const [left, right] = span.map((ns) => Math.max(this.x(ns), 0));
      this.fill(palette.lost, left, y, right - left, height);
      this.write("overwritten in the ring", left + 6, y + height / 2, right - left - 8);
    }
    this.track(levels[0], y, height, { colour: () => palette.running });
    const state = (i) => (waits.get("preempted", i) ? "preempted" : "blocked");
    this.track(waits, y, height, { colour: (i) => palette[state(i)], label: state });
    const label = (i) => trace.lockLabel(locks.get("about", i));
    this.track(locks, y, height, { colour: () => palette.lock, label });
  }

  thread({ thread, top, rows, hidden }) {
    const { palette, width } = this;
    const title = hidden > 0 ? `${thread.title} · ${plural(hidden, "more row")}` : thread.title;
    this.fill(palette.heading, 0, top, width, HEADING_HEIGHT);
    this.write(title, 6, top + 11, width - 12);
    const body = top + HEADING_HEIGHT;
    const look = { colour: () => palette.muted, solid: true };
    this.track(thread.samples, body - SAMPLE_HEIGHT - 1, SAMPLE_HEIGHT, look);
    this.states(thread, body);
    for (let depth = Math.max(Math.floor(-body / ROW_HEIGHT), 1); depth <= rows; depth++) {
      if (body + depth * ROW_HEIGHT > this.height) break;
      this.calls(thread.levels[depth], body + depth * ROW_HEIGHT);
    }
  }

  background() {
    const { palette, width, height } = this;
    this.fill(palette.surface, 0, 0, width, height);
    for (const [ns] of this.marks)
      this.fill(palette.rule, Math.round(this.x(ns)), 0, 1, height, 0.5);
  }

  ruler() {
    const { palette, width } = this;
    this.fill(palette.surface, 0, 0, width, RULER_HEIGHT);
    this.fill(palette.rule, 0, RULER_HEIGHT - 1, width, 1);
    for (const [ns, label] of this.marks) {
      const x = Math.round((ns - this.from) * this.scale);
      this.fill(palette.rule, x, 4, 1, RULER_HEIGHT - 4);
      this.write(label, x + 4, RULER_HEIGHT / 2, 2 * TICK_SPACING, palette.muted);
    }
  }

  band(span, top, height, colour = this.palette.selected) {
    const [left, right] = span.map((ns) => Math.round(this.x(ns)));
    this.fill(colour, left, top, right - left, height, 0.12);
    for (const x of [left, right]) this.fill(colour, x - 1, top, 1, height);
  }

  outline(span, y) {
    const [left, right] = span.map((ns) => this.x(ns));
    Object.assign(this.context, { strokeStyle: this.palette.text, lineWidth: 1.5, globalAlpha: 1 });
    this.context.strokeRect(left, y, Math.max(right - left, 1), ROW_HEIGHT - 1);
  }
}
