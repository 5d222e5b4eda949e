// The map that the app and the report share. presentation/map_data.py makes its payload, and
// joins these modules into one script.

import { arrange, dotRadius, tileSizes } from "./map/arrange.js";
import { encloses, listen } from "./map/gestures.js";
import { button, createNames, element, placeNames, showChoices, showLegend, showTip } from "./map/overlay.js";
import { createPainter } from "./map/paint.js";
import { loadAtlas, readScene, sameArrangement, unpack } from "./map/scene.js";

const GLIDE_MS = 1100;
const STAGGER = 0.25; // The share of a glide over which the points set off.
const MOST_FLYING = 3000;
const MOST_ZOOM = 256;
const HOME = { zoom: 1, x: 0, y: 0 };

// Fires "select" ({how, rows, group}) and "switch" ({clustering, layout}) as CustomEvents.
export class GroupMap extends EventTarget {
  camera = HOME;
  stage = { width: 0, height: 0 };
  choice = {};
  tool = "move";
  pictures = true;

  constructor(parent) {
    super();
    this.root = Object.assign(element("div", "rg-map", parent), { regroupMap: this });
    const [bar, stage, foot] = ["rg-bar", "rg-stage", "rg-foot"].map((name) => element("div", name, this.root));
    [this.clusteringRow, this.layoutRow] = ["rg-choices rg-main", "rg-choices"].map((name) => element("div", name, bar));
    element("span", "rg-space", bar);
    [this.pictureRow, this.toolRow] = [0, 1].map(() => element("div", "rg-choices rg-tools", bar));
    const zooms = element("div", "rg-choices rg-tools", bar);
    button(zooms, "−", () => this.zoom(0.5), "Zoom out");
    button(zooms, "+", () => this.zoom(2), "Zoom in");
    button(zooms, "Fit", () => this.zoom(0), "Fit all items");
    this.canvas = Object.assign(element("canvas", "", stage), { tabIndex: 0, role: "img" });
    [this.nameLayer, this.trace, this.ring, this.tip] = ["names", "trace", "ring", "tip"].map((name) =>
      element("div", `rg-${name}`, stage),
    );
    [this.legend, this.note] = ["rg-legend", "rg-note"].map((name) => element("div", name, foot));
    this.painter = createPainter(this.canvas);
    listen(stage, this.canvas, this);
    new ResizeObserver(() => this.resize()).observe(stage);
  }

  update(payload) {
    const [before, { items, view }] = [this.payload, payload];
    this.payload = payload;
    if (items.rows !== before?.items.rows || items.atlas?.uri !== before.items.atlas?.uri) {
      this.scene = this.frame = this.atlas = this.glide = null;
      this.stage = { width: 0, height: 0 };
      this.loading = items.atlas && loadAtlas(items.atlas);
      const mine = this.loading;
      mine?.then((atlas) => {
        if (this.loading !== mine) return;
        [this.atlas, this.loading] = [atlas, null];
        this.redraw();
      });
    }
    // What was chosen with the map's own switches lasts until the caller asks for something new.
    for (const key of ["clustering", "layout"]) if (view[key] !== before?.view[key]) this.choice[key] = view[key];
    this.selected = unpack(view.selected, Uint8Array);
    this.root.style.setProperty("--rg-height", `${view.height}px`);
    this.show();
  }

  choose(change) {
    Object.assign(this.choice, change);
    this.show();
    this.dispatchEvent(new CustomEvent("switch", { detail: { ...this.choice } }));
  }

  show() {
    const before = this.scene;
    this.scene = readScene(this.payload, this.choice);
    if (before && !sameArrangement(before, this.scene)) {
      const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.glide = this.frame && !still ? { from: this.frame, before, start: null } : null;
      this.camera = HOME;
    }
    this.showControls();
    showLegend(this.legend, this.scene.colouring);
    this.resize();
  }

  showControls() {
    const { clusterings, layouts, items, view } = this.payload;
    const { clustering, layout, count } = this.scene;
    const titles = clusterings.map((each) => [each.name, each.title]);
    const ready = Object.entries(layouts).filter(([key]) => key === "mosaic" || key in clustering.maps);
    showChoices(this.clusteringRow, view.switches ? titles : [], clustering.name, (name) => this.choose({ clustering: name }));
    showChoices(this.layoutRow, view.switches ? ready : [], layout, (key) => this.choose({ layout: key }));
    const set = (key) => (value) => ((this[key] = value), this.showControls(), this.redraw());
    showChoices(this.pictureRow, items.atlas ? [[true, "Pictures"], [false, "Dots"]] : [], this.pictures, set("pictures"));
    showChoices(this.toolRow, [["move", "Move"], ["lasso", "Lasso"]], this.tool, set("tool"));
    this.root.dataset.tool = this.tool;
    this.canvas.ariaLabel = `Map of the groups: ${clustering.title}`;
    const [shown, total] = [count, items.total].map((number) => number.toLocaleString("en"));
    const amount = count < items.total ? `A sample of ${shown} of the ${total} items.` : "";
    const reading = layout === "mosaic" ? "Each block is a group, its surest items first." : "Similar items lie close together.";
    this.note.textContent = `${amount} ${reading}`;
  }

  resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas.parentNode;
    if (!this.scene || !width || !height) return;
    if (width !== this.stage.width || height !== this.stage.height) {
      this.stage = { width, height };
      this.painter.resize(width, height, this.scene.count);
    }
    this.arrangement = arrange(this.scene, width, height);
    this.names = createNames(this.nameLayer, this.scene, (group) => this.select("group", (i) => this.scene.labels[i] === group, group));
    this.pan(0, 0);
    this.draw(performance.now()); // At once: a resized canvas is blank, and printing does not wait.
  }

  redraw() {
    this.hover(null);
    this.root.dataset.settled = false;
    this.request ||= requestAnimationFrame((now) => ((this.request = 0), this.draw(now)));
  }

  draw(now) {
    const { scene, arrangement, camera, stage, glide } = this;
    if (!stage.width) return;
    const atlas = this.pictures ? this.atlas : null;
    const area = stage.width * stage.height;
    const frame = {
      x: arrangement.x.map((x) => x * camera.zoom + camera.x),
      y: arrangement.y.map((y) => y * camera.zoom + camera.y),
      tiles: tileSizes(scene, arrangement, atlas, camera.zoom),
      radius: dotRadius(scene, arrangement, atlas, camera.zoom, area),
      framed: scene.layout !== "mosaic" || scene.colouring ? 1 : 0, // A block needs no frames to be told apart.
    };
    const time = glide ? Math.max(now - (glide.start ??= now), 0) / GLIDE_MS : 1;
    if (time < 1) {
      interpolate(glide.from, frame, time, Math.min(atlas?.count ?? 0, MOST_FLYING));
      this.redraw();
    } else this.glide = null;
    // The points keep their old colours at first, so that one sees where each group goes.
    const { shades, colours } = time < 0.55 ? glide.before : scene;
    this.painter.paint(frame, { ...scene, shades, colours }, atlas, this.selected);
    this.frame = frame;
    placeNames(this.names, arrangement.anchors, camera, stage, atlas ? 18 : 4);
    this.nameLayer.classList.toggle("rg-away", time < 0.85);
    this.root.dataset.settled = time >= 1 && !this.loading;
  }

  pan(dx, dy) {
    const { zoom, x, y } = this.camera;
    const within = (offset, length) => Math.min(Math.max(offset, length * (0.5 - zoom)), length / 2);
    this.camera = { zoom, x: within(x + dx, this.stage.width), y: within(y + dy, this.stage.height) };
    this.redraw();
  }

  // Returns whether anything changed.
  zoom(factor, at = { x: this.stage.width / 2, y: this.stage.height / 2 }) {
    const before = this.camera;
    const zoom = Math.min(Math.max(before.zoom * factor, 1), MOST_ZOOM);
    const moved = (axis) => at[axis] - ((at[axis] - before[axis]) * zoom) / before.zoom;
    this.camera = zoom === 1 ? HOME : { zoom, x: moved("x"), y: moved("y") };
    this.pan(0, 0);
    return zoom !== before.zoom;
  }

  // The visible point under the pointer, thumbnails before dots; -1 if there is none.
  pointAt(at) {
    if (!this.frame) return -1;
    const { x, y, tiles, radius } = this.frame;
    let [best, nearest] = [-1, radius + 6];
    for (let i = 0; i < x.length; i++) {
      if (!this.scene.visible[i]) continue;
      const gap = Math.max(Math.abs(x[i] - at.x), Math.abs(y[i] - at.y));
      if (gap < tiles[i] / 2) return i;
      if (gap < nearest) [best, nearest] = [i, gap];
    }
    return best;
  }

  hover(at) {
    const point = at && !this.glide ? this.pointAt(at) : -1;
    this.tip.hidden = this.ring.hidden = point < 0;
    if (point < 0) return;
    const { scene, atlas, stage, frame } = this;
    const [x, y, size] = [frame.x[point], frame.y[point], (frame.tiles[point] || 2 * frame.radius) + 2];
    const corner = frame.tiles[point] ? "2px" : "50%";
    this.ring.style.cssText = `left:${x}px;top:${y}px;width:${size}px;height:${size}px;border-radius:${corner}`;
    showTip(this.tip, { scene, atlas, stage, point, x, y, caption: this.payload.items.captions[point] });
  }

  lassoing() {
    return this.tool === "lasso";
  }

  outline(path) {
    this.trace.hidden = path.length < 3;
    this.trace.style.clipPath = `polygon(${path.map(({ x, y }) => `${x}px ${y}px`)})`;
  }

  lasso(path) {
    this.select("lasso", (i) => encloses(path, this.frame.x[i], this.frame.y[i]));
  }

  click(at) {
    const point = this.pointAt(at);
    if (point >= 0) this.select("click", (i) => i === point);
    else this.clear();
  }

  clear() {
    if (this.selected) this.select("clear", () => false);
  }

  select(how, wanted, group = null) {
    const marks = this.scene.visible.map((visible, i) => visible && wanted(i));
    const rows = how === "group" ? [] : Array.from(this.scene.rows.filter((_, i) => marks[i]).sort());
    this.selected = marks.includes(1) ? marks : null;
    this.redraw();
    this.dispatchEvent(new CustomEvent("select", { detail: { how, rows, group } }));
  }

  // Where the visible items are, in the window's pixels.
  positions() {
    const { left, top } = this.canvas.getBoundingClientRect();
    const all = Array.from(this.scene.rows, (row, i) => ({ row, x: left + this.frame.x[i], y: top + this.frame.y[i] }));
    return all.filter((_, i) => this.scene.visible[i]);
  }
}

// Moves the frame `to` back towards `from`. The first `flying` points show their pictures on the way.
function interpolate(from, to, time, flying) {
  for (let i = 0; i < to.x.length; i++) {
    const own = Math.min(Math.max((time - (STAGGER * (i % 64)) / 64) / (1 - STAGGER), 0), 1);
    const eased = own * own * own * (own * (6 * own - 15) + 10);
    to.x[i] = from.x[i] + (to.x[i] - from.x[i]) * eased;
    to.y[i] = from.y[i] + (to.y[i] - from.y[i]) * eased;
    const size = from.tiles[i] + (to.tiles[i] - from.tiles[i]) * eased;
    to.tiles[i] = i < flying ? Math.max(size, Math.min(60 * own * (1 - own), 14)) : size;
    if (to.tiles[i] < 5) to.tiles[i] = 0;
  }
  for (const key of ["radius", "framed"]) to[key] = from[key] + (to[key] - from[key]) * time;
}

// The entry point of a Streamlit component, called again whenever its data change.
export default function mount({ data, parentElement, setTriggerValue }) {
  let map = parentElement.querySelector(".rg-map")?.regroupMap;
  if (!map) {
    map = new GroupMap(parentElement);
    map.addEventListener("select", (event) => map.report("selection", event.detail));
  }
  map.report = setTriggerValue;
  map.update(data);
}
