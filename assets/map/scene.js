// Turns the payload of presentation/map_data.py into what one view of the map needs.
// "Point i" is the i-th item of the payload; scene.rows[i] is its position in the collection.

export function unpack(base64, Type) {
  if (base64 == null) return null;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

export function readScene(payload, choice) {
  const { items, clusterings, view } = payload;
  const clustering = clusterings.find((each) => each.name === choice.clustering) ?? clusterings[0];
  const layout = choice.layout in clustering.maps ? choice.layout : "mosaic";
  const rows = unpack(items.rows, Uint32Array);
  const labels = unpack(clustering.labels, Int32Array);
  const colouring = view.colouring;
  return {
    count: rows.length,
    rows,
    clustering,
    layout,
    labels,
    confidence: unpack(clustering.confidence, Uint8Array),
    xy: unpack(clustering.maps[layout], Uint16Array),
    visible: unpack(view.visible, Uint8Array) ?? new Uint8Array(rows.length).fill(1),
    colouring,
    // A point's colour is colours[shades[i] + 1]: the first colour is for code -1.
    shades: colouring ? unpack(colouring.codes, Int16Array) : labels,
    colours: [payload.asideColour, ...(colouring ?? clustering).colours],
  };
}

// Whether the points are in the same places in both scenes.
export function sameArrangement(first, second) {
  const [a, b] = [first.clustering, second.clustering];
  if (first.layout !== second.layout) return false;
  if (first.layout !== "mosaic") return a.maps[first.layout] === b.maps[first.layout];
  return a.labels === b.labels && a.confidence === b.confidence;
}

// The sheet of thumbnails at full, half and quarter size: a canvas shrinks pictures badly.
export async function loadAtlas({ uri, side, count }) {
  const image = new Image();
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject, src: uri }));
  const levels = [];
  for (let shrink = 1, source = image; shrink <= 4; shrink *= 2) {
    const sheet = document.createElement("canvas");
    [sheet.width, sheet.height] = [image.width / shrink, image.height / shrink];
    sheet.getContext("2d").drawImage(source, 0, 0, sheet.width, sheet.height);
    levels.unshift({ sheet, side: side / shrink });
    source = sheet;
  }
  const across = image.width / side;
  return {
    side,
    count,
    draw(context, point, x, y, size, density = 1) {
      const level = levels.find((each) => each.side >= size * density) ?? levels.at(-1);
      const [left, top] = [(point % across) * level.side, Math.floor(point / across) * level.side];
      context.drawImage(level.sheet, left + 0.5, top + 0.5, level.side - 1, level.side - 1, x, y, size, size);
    },
  };
}
