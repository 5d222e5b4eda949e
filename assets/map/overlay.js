// Everything around and above the canvas. Text only ever enters the page through textContent.

const MOST_NAMES = 400;
const MOST_IN_LEGEND = 16;
const PREVIEW_SIDE = 132;

export function element(tag, className, parent, text = "") {
  const made = Object.assign(document.createElement(tag), { className, textContent: text });
  parent?.append(made);
  return made;
}

export function button(parent, text, onClick, label = text) {
  const made = element("button", "", parent, text);
  Object.assign(made, { type: "button", title: label, ariaLabel: label, onclick: onClick });
  return made;
}

// A row of buttons of which one is pressed. It is rebuilt only when the options change, so that
// the keyboard's focus stays where it is.
export function showChoices(row, options, current, onChoose) {
  const signature = JSON.stringify(options);
  if (row.dataset.options !== signature) {
    row.dataset.options = signature;
    row.replaceChildren();
    for (const [value, title] of options) button(row, title, () => onChoose(value));
  }
  options.forEach(([value], i) => (row.children[i].ariaPressed = value === current));
  row.hidden = options.length < 2;
}

function swatch(parent, colour) {
  element("i", "rg-swatch", parent).style.background = colour;
}

export function createNames(layer, scene, onChoose) {
  const { groups, colours, sizes } = scene.clustering;
  layer.replaceChildren();
  const order = [...groups.keys()].filter((group) => sizes[group]).sort((a, b) => sizes[b] - sizes[a]);
  const names = order.slice(0, MOST_NAMES).map((group) => {
    const node = button(layer, "", () => onChoose(group), groups[group]);
    if (!scene.colouring) node.style.setProperty("--rg-colour", colours[group]);
    if (!scene.colouring && scene.layout !== "mosaic") swatch(node, colours[group]);
    element("span", "", node, groups[group]);
    element("small", "", node, sizes[group].toLocaleString("en"));
    return { node, group };
  });
  if (scene.layout === "mosaic" && scene.labels.includes(-1)) {
    names.push({ node: element("p", "", layer, scene.clustering.rest), group: groups.length });
  }
  layer.dataset.layout = scene.layout;
  layer.classList.toggle("rg-many", order.length > 12);
  return names.map((name) => ({ ...name, width: name.node.offsetWidth, height: name.node.offsetHeight }));
}

// Larger groups come first. A name that would cover another moves aside, or waits for more zoom.
export function placeNames(names, anchors, camera, stage, clearance) {
  const taken = [];
  const clear = (a) =>
    taken.every((b) => a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height);
  for (const name of names) {
    const box = anchors[name.group] && candidates(name, anchors[name.group], camera, stage, clearance).find(clear);
    name.node.style.visibility = box ? "visible" : "hidden";
    if (!box) continue;
    taken.push(box);
    if (anchors[name.group].width) name.node.style.width = `${box.width}px`;
    name.node.style.translate = `${Math.round(box.x)}px ${Math.round(box.y)}px`;
    name.node.classList.toggle("rg-tight", box.width < name.width);
  }
}

function candidates({ width, height }, anchor, camera, stage, clearance) {
  const [x, y] = [anchor.x * camera.zoom + camera.x, anchor.y * camera.zoom + camera.y];
  if (anchor.width) {
    const room = anchor.width * camera.zoom;
    return room < 36 ? [] : [{ x, y: y - height - 2, width: room, height }];
  }
  if (x < 0 || y < 0 || x > stage.width || y > stage.height) return [];
  const left = Math.max(2, Math.min(x - width / 2, stage.width - width - 2));
  // A name goes above a small group, which it would hide, and onto a large one.
  const rise = anchor.rise * camera.zoom;
  const [above, onto, below] = [y - rise - clearance - height, y - height / 2, y + rise + clearance];
  const tops = rise < 12 + 3 * clearance ? [above, below] : [onto, onto - height - 2, onto + height + 2];
  return tops.filter((top) => top >= 0 && top + height <= stage.height).map((top) => ({ x: left, y: top, width, height }));
}

export function showLegend(legend, colouring) {
  legend.replaceChildren();
  if (!colouring) return;
  element("b", "", legend, colouring.title);
  if (colouring.ramp) {
    element("span", "", legend, colouring.names[0]);
    element("i", "rg-ramp", legend).style.background = `linear-gradient(90deg, ${colouring.colours})`;
    element("span", "", legend, colouring.names.at(-1));
    return;
  }
  colouring.names.slice(0, MOST_IN_LEGEND).forEach((name, code) => {
    const entry = element("span", "", legend);
    swatch(entry, colouring.colours[code]);
    entry.append(name);
  });
  const more = colouring.names.length - MOST_IN_LEGEND;
  if (more > 0) element("span", "", legend, `and ${more} more`);
}

export function showTip(tip, { scene, atlas, caption, point, x, y, stage }) {
  const { clustering, colouring } = scene;
  const [label, shade] = [scene.labels[point], scene.shades[point]];
  tip.replaceChildren();
  tip.hidden = false;
  if (atlas && point < atlas.count) {
    const preview = Object.assign(element("canvas", "", tip), { width: PREVIEW_SIDE, height: PREVIEW_SIDE });
    atlas.draw(preview.getContext("2d"), point, 0, 0, PREVIEW_SIDE);
  }
  const heading = element("b", "", tip);
  if (label >= 0) swatch(heading, clustering.colours[label]);
  heading.append(clustering.groups[label] ?? clustering.rest);
  element("p", "", tip, caption);
  if (colouring) {
    const value = shade < 0 ? "missing" : (colouring.ramp ? "about " : "") + colouring.names[shade];
    element("p", "", tip, `${colouring.title}: ${value}`);
  }
  const [width, height] = [tip.offsetWidth, tip.offsetHeight];
  const left = x + 24 + width < stage.width ? x + 24 : Math.max(x - 24 - width, 0);
  tip.style.translate = `${left}px ${Math.max(0, Math.min(y - height / 2, stage.height - height))}px`;
}
