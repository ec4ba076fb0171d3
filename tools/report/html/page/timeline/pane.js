// The threads' rows: what is in sight, what is under the pointer, and the keys.
//
// Browsers allow only so many changes of the address. So a zoom or a pan is drawn at once, and goes
// into the address when it comes to rest.

import { div, html, setChildren } from "../dom.js";
import { go } from "../route.js";
import { itemKeys, NO_SELECTION, sightKeys, spanKeys } from "./address.js";
import { watchGestures } from "./gestures.js";
import { HEADING_HEIGHT, Painter, ROW_HEIGHT, RULER_HEIGHT } from "./painter.js";
import { onThemeChange, readPalette } from "./palette.js";
import { spanOf } from "./tracks.js";

const REST_MS = 200;
const LEAST_SIGHT_NS = 200;
const LEAST_SHARE = 1e-14; // Of the axis. Numbers have no finer steps at its end.
const REACH_PIXELS = 3;
const THREAD_GAP = 6;
export const ZOOM_STEP = 1.6;

/** A span with some room on each side. */
export function around([from, to]) {
  const margin = (to - from) / 4;
  return [from - margin, to + margin];
}

export class TimelinePane {
  #trace;
  #canvas = html("canvas");
  #spacer = div("spacer");
  #tooltip = html("div", { class: "timeline-tip", role: "tooltip", hidden: true });
  #palette;
  #lanes = [];
  #state = {};
  #sight;
  #swept = null;
  #pointerX = null;
  #frame = 0;
  #resting = 0;
  #asked; // The last address that the pane itself went to.

  constructor(trace) {
    this.#trace = trace;
    this.scroller = html(
      "div",
      {
        class: "timeline-rows",
        tabindex: 0,
        role: "application",
        "aria-label": "Timeline. W and S zoom, A and D pan, Enter selects a call and arrows move.",
        "data-start": true,
        onkeydown: (event) => this.#onKey(event),
        onscroll: () => this.#redraw(),
      },
      this.#canvas,
      this.#spacer,
    );
    this.element = div("timeline-pane", this.scroller, this.#tooltip);
    new ResizeObserver(() => this.#draw()).observe(this.scroller);
    onThemeChange(() => ((this.#palette = null), this.#redraw()));
    // A zoom that has not come to rest must not follow the user to another address.
    addEventListener("hashchange", ({ newURL }) => newURL === this.#asked || this.#forget());
    watchGestures(this.#canvas, {
      pan: (dx, dy) => (this.#pan(-dx / this.#width), (this.scroller.scrollTop -= dy)),
      zoom: (factor, x) => this.zoom(factor, x),
      sweep: (from, to, isDone) => this.#sweep(from, to, isDone),
      isRuler: (y) => y < RULER_HEIGHT,
      point: (x, y) => this.#point(x, y),
      leave: () => ((this.#pointerX = null), (this.#tooltip.hidden = true)),
      click: (x, y) => this.#select(this.#itemAt(x, y)),
      open: (x, y) => this.#itemAt(x, y) && this.look(around(spanOf(this.#itemAt(x, y)))),
    });
  }

  /** `state` has the `sight`, any `selection` and `matches`, and the most `rows` for a thread. */
  show(state) {
    const before = this.#state;
    this.#state = state;
    if (!this.#resting) this.#sight = this.#clamped(state.sight);
    const { scrollTop } = this.scroller;
    const first = this.#lanes.find(({ top, height }) => top + height > scrollTop + RULER_HEIGHT);
    this.#lanes = this.#layOut();
    this.#draw();
    const moved = scrollTop > 0 && this.#lanes.find(({ thread }) => thread === first?.thread);
    if (moved) this.scroller.scrollTop = scrollTop + moved.top - first.top;
    if (state.selectionKey !== before.selectionKey) this.#reveal(state.selection);
  }

  get sight() {
    return this.#sight;
  }

  zoom(factor, x = this.#width / 2) {
    const [from, to] = this.#sight;
    const fixed = this.#timeAt(x);
    const ratio = Math.max(1 / factor, LEAST_SIGHT_NS / (to - from));
    this.#moveTo([fixed - (fixed - from) * ratio, fixed + (to - fixed) * ratio]);
  }

  /** Goes to `sight` in a step of its own, with any other changes of the address. */
  look(sight, changes = {}, gesture = undefined) {
    this.#forget();
    this.#sight = this.#clamped(sight);
    go({ ...sightKeys(this.#sight), ...changes }, gesture);
    this.#asked = location.href;
    this.#redraw();
  }

  get #width() {
    return this.scroller.clientWidth || 1;
  }

  // A program can have thousands of brief threads, so only those in sight get rows.
  #layOut() {
    const { selection, rows: most } = this.#state;
    const [from, to] = this.#sight;
    const lanes = [];
    let top = RULER_HEIGHT;
    for (const thread of this.#trace.threads) {
      const ran = thread === selection?.thread || thread.ranIn(this.#sight);
      if (!ran && !thread.lost.some(([begin, end]) => begin < to && end > from)) continue;
      const chosenDepth = thread.levels.indexOf(selection?.item?.track);
      const rows = ran ? Math.max(Math.min(thread.levels.length - 1, most), chosenDepth) : 0;
      const height = HEADING_HEIGHT + (rows + 1) * ROW_HEIGHT + THREAD_GAP;
      lanes.push({ thread, rows, height, top, hidden: ran ? thread.levels.length - 1 - rows : 0 });
      top += height;
    }
    return lanes;
  }

  #forget() {
    clearTimeout(this.#resting);
    this.#resting = 0;
  }

  #timeAt(x) {
    const [from, to] = this.#sight;
    return from + ((to - from) * x) / this.#width;
  }

  #clamped([from, to]) {
    const [begin, end] = this.#trace.extent;
    const length = Math.max(Math.min(to - from, end - begin), LEAST_SIGHT_NS, end * LEAST_SHARE);
    const start = Math.max(Math.min((from + to - length) / 2, end - length), begin);
    return [start, start + length];
  }

  #moveTo(sight) {
    this.#sight = this.#clamped(sight);
    this.#tooltip.hidden = true;
    this.#forget();
    this.#resting = setTimeout(() => this.look(this.#sight, {}, "timeline move"), REST_MS);
    this.#redraw();
  }

  #pan(share) {
    const [from, to] = this.#sight;
    this.#moveTo(this.#sight.map((ns) => ns + (to - from) * share));
  }

  #sweep(fromX, toX, isDone) {
    const within = (x) => Math.round(this.#timeAt(Math.min(Math.max(x, 0), this.#width)));
    const span = [Math.min(fromX, toX), Math.max(fromX, toX)].map(within);
    this.#swept = isDone ? null : span;
    this.#tooltip.hidden = true;
    if (isDone) this.look(this.#sight, spanKeys(span));
    else this.#redraw();
  }

  #select(item, gesture) {
    const isSelectable = item && item.track !== item.thread.samples;
    this.look(this.#sight, isSelectable ? itemKeys(item) : NO_SELECTION, gesture);
  }

  #itemAt(x, y) {
    const place = y + this.scroller.scrollTop;
    const lane = y >= RULER_HEIGHT && this.#lanes.findLast(({ top }) => top <= place);
    if (!lane) return null;
    const { thread, top, rows } = lane;
    const row = Math.floor((place - top - HEADING_HEIGHT) / ROW_HEIGHT);
    if (row > rows) return null;
    const states = [thread.locks, thread.waits];
    const tracks = row < 0 ? [thread.samples] : row === 0 ? states : [thread.levels[row]];
    for (const reach of [0, this.#timeAt(REACH_PIXELS) - this.#timeAt(0)]) {
      for (const track of tracks) {
        const index = track.nearest(this.#timeAt(x), reach);
        if (index >= 0) return { thread, track, index };
      }
    }
    return null;
  }

  #point(x, y) {
    const item = this.#itemAt(x, y);
    const tip = this.#tooltip;
    this.#pointerX = x;
    tip.hidden = !item;
    this.#canvas.style.cursor = y < RULER_HEIGHT ? "text" : item ? "pointer" : "";
    if (!item) return;
    setChildren(tip, this.#trace.describe(item));
    const fitsBelow = y + 18 + tip.offsetHeight <= this.scroller.clientHeight;
    const left = Math.max(Math.min(x + 12, this.#width - tip.offsetWidth), 0);
    const top = fitsBelow ? y + 18 : Math.max(y - 8 - tip.offsetHeight, 0);
    tip.style.translate = `${left}px ${top}px`;
  }

  #rowTop({ thread, item }) {
    const { top } = this.#lanes.find((lane) => lane.thread === thread);
    return top + HEADING_HEIGHT + Math.max(thread.levels.indexOf(item?.track), 0) * ROW_HEIGHT;
  }

  #reveal(selection) {
    if (!selection?.thread) return;
    const { scrollTop, clientHeight } = this.scroller;
    const y = this.#rowTop(selection) - scrollTop;
    if (y >= RULER_HEIGHT && y + ROW_HEIGHT <= clientHeight) return;
    this.scroller.scrollTop += y - clientHeight / 3;
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #prepareCanvas(width, height) {
    const canvas = this.#canvas;
    const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== columns || canvas.height !== rows) {
      Object.assign(canvas, { width: columns, height: rows });
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    }
    const last = this.#lanes.at(-1) ?? { top: 0, height: 0 };
    this.#spacer.style.height = `${Math.max(last.top + last.height - height, 0)}px`;
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return context;
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const { clientWidth: width, clientHeight: height } = this.scroller;
    if (!width || !this.#sight) return;
    const { selection, matches } = this.#state;
    const palette = (this.#palette ??= readPalette(this.element));
    const scene = { sight: this.#sight, width, height, palette, trace: this.#trace, matches };
    const painter = new Painter(this.#prepareCanvas(width, height), scene);
    const { scrollTop } = this.scroller;
    const holder = selection?.item && this.#trace.lockWaitOf(selection.item)?.holderRow;
    painter.background();
    for (const lane of this.#lanes) {
      const top = lane.top - scrollTop;
      if (top > height || top + lane.height < 0) continue;
      painter.thread({ ...lane, top });
      if (lane.thread === selection?.thread) painter.band(selection.span, top, lane.height);
      if (lane.thread.key === holder) painter.band(selection.span, top, lane.height, palette.lock);
    }
    if (selection?.item) painter.outline(selection.span, this.#rowTop(selection) - scrollTop);
    painter.ruler();
    const band = this.#swept ?? selection?.span;
    if (band) painter.band(band, 0, this.#swept || !selection.thread ? height : RULER_HEIGHT);
  }

  // The outermost call nearest to the middle, in the first thread in sight that has any.
  #firstItem() {
    const { scrollTop } = this.scroller;
    for (const { thread, top } of this.#lanes) {
      const track = thread.levels[1];
      if (top < scrollTop || !track || !thread.ranIn(this.#sight)) continue;
      return { thread, track, index: track.nearest(this.#timeAt(this.#width / 2), Infinity) };
    }
    return null;
  }

  #step(item, across, down) {
    const { thread, track, index } = item;
    const [begin, end] = spanOf(item);
    const depth = thread.levels.indexOf(track);
    const next = down ? depth + down > 0 && depth > 0 && thread.levels[depth + down] : track;
    if (!next) return;
    const found = down ? next.nearest((begin + end) / 2, (end - begin) / 2) : index + across;
    if (found < 0 || found >= next.size) return;
    const [from, to] = this.#sight;
    const shift = next.ends[found] < from || next.begins[found] > to;
    const by = shift ? (next.begins[found] + next.ends[found] - from - to) / 2 : 0;
    this.#sight = [from + by, to + by];
    this.#select({ thread, track: next, index: found }, "timeline step");
  }

  #onKey(event) {
    const { selection } = this.#state;
    const item = selection?.item;
    const zoomBy = (factor) => () => this.zoom(factor, this.#pointerX ?? undefined);
    const fit = () => selection && this.look(around(selection.span));
    const id = item ? this.#trace.functionOf(item) : null;
    const action = {
      w: zoomBy(ZOOM_STEP),
      "+": zoomBy(ZOOM_STEP),
      "=": zoomBy(ZOOM_STEP),
      s: zoomBy(1 / ZOOM_STEP),
      "-": zoomBy(1 / ZOOM_STEP),
      a: () => this.#pan(-0.2),
      d: () => this.#pan(0.2),
      0: () => this.look(this.#trace.extent),
      ArrowLeft: () => (item ? this.#step(item, -1, 0) : this.#pan(-0.2)),
      ArrowRight: () => (item ? this.#step(item, 1, 0) : this.#pan(0.2)),
      ArrowUp: item && (() => this.#step(item, 0, -1)),
      ArrowDown: item && (() => this.#step(item, 0, 1)),
      Enter: selection ? fit : () => this.#select(this.#firstItem()),
      Escape: () => (selection ? this.#select(null) : this.look(this.#trace.extent)),
      o: id !== null && (() => location.assign(this.#trace.report.functionRoute("functions", id))),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
