// Follows the map's modules in the report: shows the chosen grouping's section, and the selection.

const MOST_LISTED = 48;
const LISTED_SIDE = 80;

const reportMap = new GroupMap(document.getElementById("map"));
const panel = document.getElementById("selection");

function showSection() {
  for (const section of document.querySelectorAll(".grouping")) {
    section.classList.toggle("other", section.dataset.name !== reportMap.scene.clustering.name);
  }
}

function showSelection() {
  const { selected, atlas, payload } = reportMap;
  const points = selected ? [...selected.keys()].filter((point) => selected[point]) : [];
  const [heading, list] = panel.children;
  const more = points.length > MOST_LISTED ? `, of which here are ${MOST_LISTED}` : "";
  panel.hidden = !points.length;
  heading.textContent = `${points.length.toLocaleString("en")} selected${more}`;
  list.replaceChildren();
  for (const point of points.slice(0, MOST_LISTED)) {
    const caption = payload.items.captions[point];
    if (atlas) {
      const tile = Object.assign(element("canvas", "", list), { width: LISTED_SIDE, height: LISTED_SIDE, title: caption });
      atlas.draw(tile.getContext("2d"), point, 0, 0, LISTED_SIDE);
    } else element("blockquote", "", list, caption).dir = "auto";
  }
}

reportMap.addEventListener("switch", showSection);
reportMap.addEventListener("select", showSelection);
reportMap.update(JSON.parse(document.getElementById("payload").textContent));
showSection();
matchMedia("print").addEventListener("change", () => reportMap.resize());
