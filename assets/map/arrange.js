// Where the points and the groups' names go, in pixels of the unzoomed stage.
// An arrangement is {x, y, anchors, pitch}; pitch is the mosaic's grid step, and 0 on a map.

const PADDING = 14;
const MAP_PADDING = 34;
const NAME_HEIGHT = 26;
const NAME_WIDTH = 96;
const BLOCK_GAP = 14;
const LARGEST_PITCH = 96;

export function arrange(scene, width, height) {
  const members = Array.from({ length: scene.clustering.groups.length + 1 }, () => []);
  scene.labels.forEach((label, point) => members.at(label).push(point)); // Set aside: the last.
  return (scene.xy ? scatter : mosaic)(scene, members, width, height);
}

function scatter({ xy, count, visible }, members, width, height) {
  const [x, y] = [width, height].map((length, axis) => {
    const unit = Float32Array.from({ length: count }, (_, i) => xy[2 * i + axis]);
    return { unit, span: unit.reduce((a, b) => Math.max(a, b), 0), room: Math.max(length - 2 * MAP_PADDING, 1) };
  });
  // The axes of these maps mean nothing, so a little stretching is a fair price for filling the stage.
  const even = Math.min(x.room / (x.span || 1), y.room / (y.span || 1));
  const [xs, ys] = [x, y].map(({ unit, span, room }) => {
    const scale = Math.min(room / (span || 1), 1.7 * even);
    return unit.map((value) => MAP_PADDING + room / 2 + (value - span / 2) * scale);
  });
  const anchors = members.slice(0, -1).map((points) => densest(points.filter((i) => visible[i]), xs, ys));
  return { x: xs, y: ys, anchors, pitch: 0 };
}

// The middle of a group's most crowded part; its plain mean may lie in empty space.
function densest(points, x, y) {
  if (!points.length) return null;
  const sample = points.slice(0, 150); // Points come in random order.
  const near = (i) => sample.filter((j) => Math.hypot(x[i] - x[j], y[i] - y[j]) < 90);
  const crowd = sample.map(near).reduce((a, b) => (b.length > a.length ? b : a));
  const mean = (values) => crowd.reduce((sum, i) => sum + values[i], 0) / crowd.length;
  return { x: mean(x), y: mean(y) };
}

function mosaic({ count, confidence }, members, width, height) {
  const groups = members.map((points, group) => ({ points, group })).filter(({ points }) => points.length);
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
  const needed = groups.length * (NAME_WIDTH + BLOCK_GAP) * (NAME_HEIGHT + BLOCK_GAP);
  const trim = Math.min(1, Math.sqrt((room.width * room.height) / 3 / needed));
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
  const [gap, nameHeight, nameWidth] = [BLOCK_GAP * trim, NAME_HEIGHT * trim, NAME_WIDTH * trim];
  const blocks = [];
  let [left, top, rows, width, height] = [Infinity, 0, 1, 0, -gap];
  for (const { points, group } of groups) {
    const across = () => Math.max(Math.ceil(points.length / rows), Math.floor(nameWidth / pitch));
    if (left + across() * pitch > limit) {
      rows = Math.max(1, Math.round(Math.sqrt(points.length) * tallness));
      [left, top] = [0, height + gap + nameHeight];
    }
    const columns = across();
    blocks.push({ points, group, columns, left, top, width: columns * pitch + gap });
    width = Math.max(width, left + columns * pitch);
    height = Math.max(height, top + Math.ceil(points.length / columns) * pitch);
    left += columns * pitch + gap;
  }
  return { blocks, pitch, width, height };
}

// The side of each point's thumbnail at this zoom; 0 where there is room only for a dot.
export function tileSizes(scene, arrangement, atlas, zoom, area) {
  const sizes = new Float32Array(scene.count);
  if (!atlas) return sizes;
  if (arrangement.pitch) {
    const size = arrangement.pitch * zoom;
    return size < 6 ? sizes : sizes.fill(size - Math.max(0.5, 0.05 * size), 0, atlas.count);
  }
  // Zoom counts in steps, so that the chosen thumbnails do not flicker while it changes.
  const step = 2 ** (Math.floor(2 * Math.log2(zoom)) / 2);
  const roomy = Math.min(Math.max(0.9 * Math.sqrt(area / scene.count), Math.sqrt(area) / 32, 20), 72);
  const size = Math.min(roomy * step ** 0.4, Math.max(1.25 * atlas.side, roomy));
  const reach = (size + 1) / step;
  const { x, y } = arrangement;
  const cells = new Map();
  const cell = (i, dx, dy) => (Math.floor(x[i] / reach) + dx) * 1e6 + Math.floor(y[i] / reach) + dy;
  const clashes = (i, j) => j !== undefined && Math.abs(x[i] - x[j]) < reach && Math.abs(y[i] - y[j]) < reach;
  for (let i = 0; i < atlas.count; i++) {
    let free = scene.visible[i];
    for (let at = 0; free && at < 9; at++) {
      free = !clashes(i, cells.get(cell(i, (at % 3) - 1, Math.floor(at / 3) - 1)));
    }
    if (!free) continue;
    cells.set(cell(i, 0, 0), i);
    sizes[i] = size;
  }
  return sizes;
}

export function dotRadius(scene, arrangement, zoom, area) {
  if (arrangement.pitch) return Math.min(Math.max(0.42 * arrangement.pitch * zoom, 0.6), 9);
  return Math.min(Math.max(0.16 * Math.sqrt(area / scene.count), 1) * zoom ** 0.35, 7);
}
