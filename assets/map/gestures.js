// Pointer and keyboard input, reported as pan, zoom, hover, click and lasso in stage pixels.

const CLICK_SLACK = 4;
const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export function listen(stage, canvas, actions) {
  const pointers = new Map();
  let drag = null;
  const place = (event) => {
    const box = canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    const pinch = pointers.size > 1;
    drag = { path: [place(event)], moved: pinch, lasso: !pinch && (event.shiftKey || actions.lassoing()) };
    actions.hover(null);
  });

  canvas.addEventListener("pointermove", (event) => {
    const [now, before] = [place(event), pointers.get(event.pointerId)];
    if (!before) return actions.hover(now);
    drag.moved ||= distance(now, drag.path[0]) > CLICK_SLACK;
    if (!drag.moved) return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((each) => each !== now);
    if (other) actions.zoom(distance(now, other) / (distance(before, other) || 1), other);
    else if (drag.lasso) drag.path.push(now), actions.outline(drag.path);
    else actions.pan(now.x - before.x, now.y - before.y);
  });

  for (const type of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (!pointers.delete(event.pointerId) || pointers.size) return;
      actions.outline([]);
      if (type === "pointercancel") return;
      if (!drag.moved) actions.click(place(event));
      else if (drag.lasso) actions.lasso(drag.path);
    });
  }

  canvas.addEventListener("pointerleave", () => actions.hover(null));

  stage.addEventListener(
    "wheel",
    (event) => {
      // A scroll that is already under way, or that cannot zoom further out, belongs to the page.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      if (event.cancelable && actions.zoom(Math.exp(-0.002 * pixels), place(event))) event.preventDefault();
    },
    { passive: false },
  );

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_STEPS) actions.pan(...KEY_STEPS[event.key]);
    else if (event.key === "+" || event.key === "=") actions.zoom(Math.SQRT2);
    else if (event.key === "-") actions.zoom(Math.SQRT1_2);
    else if (event.key === "Escape") actions.clear();
    else return;
    event.preventDefault();
  });
}

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

// Whether the closed path winds around the spot. Unlike counting crossings, this keeps the
// spots that a hand circles twice.
export function encloses(path, x, y) {
  let turns = 0;
  for (let i = 0, a = path.at(-1); i < path.length; a = path[i++]) {
    const b = path[i];
    if (a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y)) turns += b.y > a.y ? 1 : -1;
  }
  return turns !== 0;
}
