// Draws one frame: {x, y, tiles, radius} in CSS pixels of the stage, and `framed`, from 0 to 1, for
// the thickness of the thumbnails' coloured frames.

const DOT_OPACITY = 0.85;
const UNSELECTED_OPACITY = 0.18;
const FILTERED_OPACITY = 0.07;
const FEW = 200; // So few selected dots, such as a search's, would be lost at their usual size.
const FOUND_RADIUS = 4.5;

export function createPainter(canvas) {
  const context = canvas.getContext("2d");
  let [image, pixels, density] = [null, null, 1];

  function resize(width, height, count) {
    // Filling pixels is what costs, so a crowded map gives up some sharpness to stay smooth.
    density = Math.min(window.devicePixelRatio, count > 30000 ? 1.25 : 2);
    [canvas.width, canvas.height] = [Math.ceil(width * density), Math.ceil(height * density)];
    image = context.createImageData(canvas.width, canvas.height);
    pixels = new Uint32Array(image.data.buffer);
  }

  // Dots are blended straight into the pixels: canvas paths manage about a tenth as many.
  function dots(frame, scene, layers) {
    const { width, height } = image;
    const colours = Int32Array.from(scene.colours, littleEndian);
    const { x, y, tiles } = frame;
    const { shades, count } = scene;
    pixels.fill(0);
    for (const { includes, opacity, grey, radius = frame.radius } of layers) {
      const stamps = makeStamps(radius * density, opacity, width);
      const reach = Math.ceil(radius * density) + 1;
      for (let i = 0; i < count; i++) {
        const px = x[i] * density;
        const py = y[i] * density;
        if (px < reach || py < reach || px >= width - reach || py >= height - reach) continue;
        if (!includes(i) || (tiles[i] && !grey)) continue;
        const stamp = stamps[((px * 2) & 1) + 2 * ((py * 2) & 1)];
        blend(pixels, (py | 0) * width + (px | 0), stamp, colours[grey ? 0 : shades[i] + 1]);
      }
    }
    context.putImageData(image, 0, 0);
  }

  function thumbnails({ x, y, tiles, framed }, scene, atlas, { includes, opacity }) {
    const [width, height] = [canvas.width / density, canvas.height / density];
    context.globalAlpha = opacity < DOT_OPACITY ? opacity : 1;
    for (let i = 0; i < atlas.count; i++) {
      const size = tiles[i];
      const [left, top] = [x[i] - size / 2, y[i] - size / 2];
      if (!size || !includes(i) || left > width || top > height || left < -size || top < -size) continue;
      const border = framed * Math.min(Math.max(size / 18, 1), 2.5);
      if (border) {
        context.fillStyle = scene.colours[scene.shades[i] + 1];
        context.fillRect(left, top, size, size);
      }
      if (size > 2 * border) atlas.draw(context, i, left + border, top + border, size - 2 * border, density);
    }
    context.globalAlpha = 1;
  }

  function paint(frame, scene, atlas, selected) {
    const { visible } = scene;
    const few = selected && scene.layout !== "mosaic" && selected.reduce((sum, mark) => sum + mark, 0) <= FEW;
    const radius = Math.max(frame.radius, few ? FOUND_RADIUS : 0);
    const layers = [
      { includes: (i) => !visible[i], opacity: FILTERED_OPACITY, grey: true },
      { includes: (i) => visible[i] && selected && !selected[i], opacity: UNSELECTED_OPACITY },
      { includes: (i) => visible[i] && (!selected || selected[i]), opacity: DOT_OPACITY, radius },
    ];
    dots(frame, scene, layers);
    context.setTransform(density, 0, 0, density, 0, 0);
    if (atlas) for (const layer of layers.slice(1)) thumbnails(frame, scene, atlas, layer);
  }

  return { resize, paint };
}

function littleEndian(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return (rgb >> 16) | (rgb & 0xff00) | ((rgb & 0xff) << 16);
}

// A smooth-edged disc at four half-pixel offsets, each as pairs of pixel offset and alpha (0 to 255).
function makeStamps(radius, opacity, width) {
  const reach = Math.ceil(radius);
  return [0, 1, 2, 3].map((corner) => {
    const [cx, cy] = [(corner & 1) / 2 - 0.25, (corner >> 1) / 2 - 0.25];
    const stamp = [];
    for (let dy = -reach; dy <= reach; dy++) {
      for (let dx = -reach; dx <= reach; dx++) {
        const cover = Math.min(radius + 0.5 - Math.hypot(dx - cx, dy - cy), 1);
        if (cover > 0.1) stamp.push(dy * width + dx, Math.ceil(255 * cover * opacity));
      }
    }
    return Int32Array.from(stamp);
  });
}

function blend(pixels, centre, stamp, colour) {
  for (let s = 0; s < stamp.length; s += 2) {
    const at = centre + stamp[s];
    const under = pixels[at];
    const alpha = stamp[s + 1];
    const total = alpha + (((under >>> 24) * (256 - alpha)) >> 8);
    const share = ((alpha << 8) / total) | 0;
    // Red and blue are far enough apart in the word to be mixed by one multiplication.
    const outer = (Math.imul(colour & 0xff00ff, share) + Math.imul(under & 0xff00ff, 256 - share)) >>> 8;
    const green = ((colour & 0xff00) * share + (under & 0xff00) * (256 - share)) >>> 8;
    pixels[at] = (total << 24) | (outer & 0xff00ff) | (green & 0xff00);
  }
}
