// Where the points and the groups' names go, in pixels of the unzoomed stage.
// An arrangement is {x, y, anchors, pitch}; pitch is the mosaic's grid step, and 0 on a map.

const PADDING = 14;
const MAP_PADDING = 44;
const NAME_HEIGHT = 28;
const BLOCK_GAP = 14;
const LARGEST_PITCH = 96;
const TILE_SIDES = [72, 54, 40, 30];

export function arrange(scene, width, height) {
  const members = Array.from({ length: scene.clustering.groups.length + 1 }, () => []);
  scene.labels.forEach((label, point) => members.at(label).push(point)); // Set aside: the last.
  return (scene.xy ? scatter : mosaic)(scene, members, width, height);
}

function scatter({ xy, count, visible }, members, width, height) {
  const [x, y] = [width, height].map((length, axis) => {
    const unit = narrowGaps(Float32Array.from({ length: count }, (_, i) => xy[2 * i + axis]));
    return { unit, span: unit.reduce((a, b) => Math.max(a, b), 0), room: Math.max(length - 2 * MAP_PADDING, 1) };
  });
  // Long distances on these maps mean little, so some stretching is a fair price for filling the stage.
  const even = Math.min(x.room / (x.span || 1), y.room / (y.span || 1));
  const [xs, ys] = [x, y].map(({ unit, span, room }) => {
    const scale = Math.min(room / (span || 1), 2 * even);
    return unit.map((value) => MAP_PADDING + room / 2 + (value - span / 2) * scale);
  });
  const anchors = members.slice(0, -1).map((points) => densest(points.filter((i) => visible[i]), xs, ys));
  return { x: xs, y: ys, anchors, pitch: 0 };
}

// Narrows the stretches of an axis that hold few points, keeping the points' order.
function narrowGaps(values, bins = 64) {
  const step = (values.reduce((a, b) => Math.max(a, b), 0) + 1) / bins;
  const counts = new Float32Array(bins);
  for (const value of values) counts[Math.floor(value / step)]++;
  const widths = counts.map((_, bin) => {
    const nearby = Math.max(...counts.subarray(Math.max(bin - 2, 0), bin + 3)); // Spares the fringes of crowds.
    return Math.min(Math.max((2 * nearby * bins) / values.length, 0.15), 1);
  });
  const starts = widths.map((_, bin) => widths.subarray(0, bin).reduce((a, b) => a + b, 0));
  return values.map((value) => {
    const bin = Math.floor(value / step);
    return starts[bin] * step + (value - bin * step) * widths[bin];
  });
}

// The middle of a group's most crowded part, and how far that part rises above it. The plain mean
// may lie in empty space.
function densest(points, x, y) {
  if (!points.length) return null;
  const sample = points.slice(0, 150); // Points come in random order.
  const near = (i) => sample.filter((j) => Math.hypot(x[i] - x[j], y[i] - y[j]) < 90);
  const crowd = sample.map(near).reduce((a, b) => (b.length > a.length ? b : a));
  const mean = (values) => crowd.reduce((sum, i) => sum + values[i], 0) / crowd.length;
  const heights = crowd.map((i) => y[i]).sort((a, b) => a - b);
  return { x: mean(x), y: mean(y), rise: mean(y) - heights[Math.floor(heights.length / 20)] };
}

function mosaic({ count, confidence, clustering }, members, width, height) {
  const nameWidth = (name = "Set aside") => Math.min(Math.max(8 * name.length, 64), 240);
  const groups = members
    .map((points, group) => ({ points, group, nameWidth: nameWidth(clustering.groups[group]) }))
    .filter(({ points }) => points.length);
  groups.sort((a, b) => b.points.length - a.points.length);
  const room = { width: Math.max(width - 2 * PADDING, 1), height: Math.max(height - 2 * PADDING, 1) };
  const best = bestShelving(groups, room);
  const [x, y, anchors] = [new Float32Array(count), new Float32Array(count), members.map(() => null)];
  const { pitch } = best;
  for (const { points, group, columns, left, top, width: blockWidth } of best.blocks) {
    const corner = { x: left + (width - best.width) / 2, y: top + (height - best.height) / 2 };
    anchors[group] = { ...corner, width: blockWidth };
    points.sort((a, b) => confidence[b] - confidence[a]);
    points.forEach((point, place) => {
      x[point] = corner.x + ((place % columns) + 0.5) * pitch;
      y[point] = corner.y + (Math.floor(place / columns) + 0.5) * pitch;
    });
  }
  return { x, y, anchors, pitch };
}

// The largest pitch at which the blocks fit, over several block shapes. Names and gaps may take
// at most a third of the stage, so with very many groups they get less room until one zooms in.
function bestShelving(groups, room) {
  const needed = groups.reduce((sum, { nameWidth }) => sum + nameWidth + BLOCK_GAP, 0) * (NAME_HEIGHT + BLOCK_GAP);
  const trim = Math.min(1, (room.width * room.height) / 3 / needed);
  let best = null;
  for (let step = 0; step < 40; step++) {
    const tallness = 1.05 ** (step % 2 ? -step / 2 : step / 2);
    let [low, high] = [0.01, LARGEST_PITCH];
    for (let round = 0; round < 14; round++) {
      const trial = shelve(groups, (low + high) / 2, tallness, room.width, trim);
      if (trial.height <= room.height && trial.width <= room.width) low = trial.pitch;
      else high = trial.pitch;
    }
    if (!best || low > 1.01 * best.pitch) best = shelve(groups, low, tallness, room.width, trim);
  }
  return best;
}

function shelve(groups, pitch, tallness, limit, trim) {
  const [gap, nameHeight] = [BLOCK_GAP, NAME_HEIGHT].map((length) => length * Math.min(1, 2.2 * trim ** 0.75));
  const blocks = [];
  let [left, top, rows, width, height] = [Infinity, 0, 1, 0, -gap];
  for (const { points, group, nameWidth } of groups) {
    const across = () => Math.max(Math.ceil(points.length / rows), Math.round((nameWidth * trim ** 0.5) / pitch));
    if (left + across() * pitch > limit) {
      rows = Math.max(1, Math.round(Math.sqrt(points.length) * tallness));
      [left, top] = [0, height + gap + nameHeight];
    }
    const columns = across();
    blocks.push({ points, group, columns, left, top, width: columns * pitch });
    width = Math.max(width, left + columns * pitch);
    height = Math.max(height, top + Math.ceil(points.length / columns) * pitch);
    left += columns * pitch + gap;
  }
  return { blocks, pitch, width, height };
}

// The side of each point's thumbnail at this zoom; 0 where there is room only for a dot.
export function tileSizes(scene, arrangement, atlas, zoom) {
  const sizes = new Float32Array(scene.count);
  if (!atlas) return sizes;
  if (arrangement.pitch) {
    const size = arrangement.pitch * zoom;
    return size < 6 ? sizes : sizes.fill(size - Math.max(0.5, 0.05 * size), 0, atlas.count);
  }
  const roomFor = (side) => apart(scene.visible, arrangement, atlas.count, side).length > 0.6 * atlas.count;
  const side = (arrangement.side ??= TILE_SIDES.find(roomFor) ?? TILE_SIDES.at(-1));
  // Zoom counts in steps, so that the chosen thumbnails do not flicker while it changes.
  const step = 2 ** (Math.floor(2 * Math.log2(zoom)) / 2);
  const size = Math.min(side * step ** 0.4, Math.max(1.25 * atlas.side, side));
  for (const point of apart(scene.visible, arrangement, atlas.count, (size + 1) / step)) sizes[point] = size;
  return sizes;
}

// Those of the first `count` points that lie at least `reach` from every point chosen before them.
function apart(visible, { x, y }, count, reach) {
  const cells = new Map();
  const cell = (i, dx, dy) => (Math.floor(x[i] / reach) + dx) * 1e6 + Math.floor(y[i] / reach) + dy;
  const clashes = (i, j) => j !== undefined && Math.abs(x[i] - x[j]) < reach && Math.abs(y[i] - y[j]) < reach;
  for (let i = 0; i < count; i++) {
    let free = visible[i];
    for (let at = 0; free && at < 9; at++) {
      free = !clashes(i, cells.get(cell(i, (at % 3) - 1, Math.floor(at / 3) - 1)));
    }
    if (free) cells.set(cell(i, 0, 0), i);
  }
  return [...cells.values()];
}

export function dotRadius(scene, arrangement, atlas, zoom, area) {
  if (arrangement.pitch) return Math.min(Math.max(0.42 * arrangement.pitch * zoom, 0.6), 14);
  return Math.min(Math.max(0.17 * Math.sqrt(area / scene.count), 1) * zoom ** 0.35, atlas ? 3.5 : 6);
}
