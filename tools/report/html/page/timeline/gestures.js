// What the mouse, a touchpad and fingers do on the timeline. Places are pixels within `element`.

const CLICK_SLACK = 4;
const LINE_PIXELS = 16;
const ZOOM_PER_PIXEL = 0.01;
const MOST_PIXELS_PER_ZOOM = 40; // A wheel's notch is many pixels, and a pinch's step is few.

/**
 * `actions` has pan(dx, dy), zoom(factor, x), sweep(fromX, toX, isDone), isRuler(y), point(x, y),
 * leave(), click(x, y) and open(x, y).
 */
export function watchGestures(element, actions) {
  const pointers = new Map();
  let drag = null;
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  function onWheel(event) {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
    const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      const pixels = Math.sign(dy) * Math.min(Math.abs(dy), MOST_PIXELS_PER_ZOOM);
      actions.zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), placeOf(event).x);
    } else if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) {
      actions.pan(-(dx || dy), 0);
    } else {
      return;
    }
    event.preventDefault();
  }

  function onDown(event) {
    if (event.button !== 0) return;
    const start = placeOf(event);
    pointers.set(event.pointerId, start);
    element.setPointerCapture(event.pointerId);
    const isPinch = pointers.size > 1;
    drag = {
      start,
      moved: isPinch,
      sweeps: !isPinch && (event.shiftKey || actions.isRuler(start.y)),
    };
  }

  function onMove(event) {
    const place = placeOf(event);
    const last = pointers.get(event.pointerId);
    if (!last) return actions.point(place.x, place.y);
    drag.moved ||= Math.hypot(place.x - drag.start.x, place.y - drag.start.y) > CLICK_SLACK;
    if (!drag.moved) return;
    pointers.set(event.pointerId, place);
    const other = [...pointers.values()].find((each) => each !== place);
    const apart = (finger) => Math.max(Math.abs(finger.x - other.x), CLICK_SLACK);
    if (other) actions.zoom(apart(place) / apart(last), other.x);
    else if (drag.sweeps) actions.sweep(drag.start.x, place.x, false);
    else actions.pan(place.x - last.x, place.y - last.y);
  }

  function onUp(event) {
    const last = pointers.get(event.pointerId);
    if (!pointers.delete(event.pointerId)) return;
    if (drag.moved && drag.sweeps) actions.sweep(drag.start.x, last.x, true);
    else if (!drag.moved && event.type === "pointerup") actions.click(last.x, last.y);
    if (event.pointerType === "mouse") actions.point(last.x, last.y);
  }

  element.addEventListener("wheel", onWheel, { passive: false });
  element.addEventListener("pointerdown", onDown);
  element.addEventListener("pointermove", onMove);
  element.addEventListener("pointerup", onUp);
  element.addEventListener("pointercancel", onUp);
  element.addEventListener("pointerleave", actions.leave);
  element.addEventListener("dblclick", (event) => actions.open(placeOf(event).x, placeOf(event).y));
}
