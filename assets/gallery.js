// Shelves of pictures or texts. Users' text only ever goes into textContent and attributes.

function element(tag, className, text) {
  const node = document.createElement(tag);
  node.className = className;
  if (text) node.textContent = text;
  return node;
}

function picture(className, source, description) {
  return Object.assign(element("img", className), { src: source, alt: description });
}

function drawTile(tile, data, report) {
  const node = element(data.clicks === "tile" ? "button" : "div", "tile");
  node.dataset.row = tile.row;
  node.title = tile.hint;
  node.append(tile.image ? picture("", tile.image, tile.hint) : element("span", "text", tile.text));
  if (tile.colour) {
    node.classList.add("marked");
    node.style.setProperty("--mark", tile.colour);
  }
  if (tile.badge) node.append(element("span", "badge", tile.badge));
  if (data.clicks === "tile") {
    node.setAttribute("aria-pressed", data.ticked.includes(tile.row));
    node.onclick = () => report(tile.row);
  }
  return node;
}

function drawShelf(shelf, index, data, report) {
  const node = element(data.clicks === "shelf" ? "button" : "section", "shelf");
  if (data.clicks === "shelf") node.onclick = () => report(index);
  if (shelf.title) {
    const heading = element("div", "heading");
    if (shelf.colour) {
      node.style.setProperty("--colour", shelf.colour);
      heading.append(element("span", "dot"));
    }
    heading.append(element("span", "title", shelf.title), element("span", "detail", shelf.detail));
    node.classList.add("titled");
    node.append(heading);
  }
  if (shelf.aside) node.append(element("span", "aside", shelf.aside));
  if (shelf.cloud) node.append(picture("cloud", shelf.cloud, `Word cloud of ${shelf.title}`));
  if (shelf.tiles.length) {
    const tiles = element("div", shelf.tiles[0].image ? "tiles" : "tiles words");
    tiles.append(...shelf.tiles.map((tile) => drawTile(tile, data, report)));
    node.append(tiles);
  }
  return node;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = element("div", "rg-gallery");
  root.classList.toggle("wall", data.wall);
  root.classList.toggle("strip", data.across > 0);
  root.style.setProperty("--across", data.across);

  // Clicks can come faster than the server answers, and only the last report then arrives.
  // So each report repeats the clicks that the server has not yet counted.
  const pending = (parentElement.pendingClicks ?? []).filter(([serial]) => serial > data.counted);
  parentElement.pendingClicks = pending;
  const report = (value) => {
    pending.push([Math.max(data.counted, pending.at(-1)?.[0] ?? 0) + 1, value]);
    setTriggerValue("clicks", [...pending]);
  };

  root.append(...data.shelves.map((shelf, index) => drawShelf(shelf, index, data, report)));
  const old = parentElement.querySelector(".rg-gallery");
  if (old) old.replaceWith(root);
  else parentElement.append(root);
}
