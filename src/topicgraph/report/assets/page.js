// Choosing and searching topics.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const rows = [...byId("topic-list").children];
const panels = data.topics.map(({ id }) => byId(`topic-${id}`));
const searched = panels.map((panel) => [...panel.querySelectorAll(".searched")]);
let selected;

function select(id) {
  selected = id;
  const topic = data.topics[id];
  panels.forEach((panel, other) => (panel.hidden = other !== id));
  for (const row of rows) row.ariaCurrent = Number(row.dataset.topic) === id ? "true" : null;
  drawWordGraph(panels[id].querySelector("svg"), topic);
  if (data.periods) drawPeriods(byId("by-period"), data.periods, topic);
  if (data.groups) drawGroups(byId("by-group"), data.groups, topic);
}

// Selects a topic from anywhere on the page, and brings it and its row into view.
function open(id) {
  if (rows.some((row) => row.hidden && Number(row.dataset.topic) === id)) {
    byId("search").value = "";
    search();
  }
  select(id);
  history.replaceState(null, "", `#topic-${id}`);
  const list = byId("topic-list");
  const row = list.querySelector("[aria-current]");
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, row.offsetTop));
  const { top } = byId("reader").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("reader").scrollIntoView();
}

function search() {
  const terms = byId("search").value.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const texts = searched.map((parts) =>
    parts.map((part) => part.textContent).join(" ").normalize().toLowerCase(),
  );
  for (const row of rows) row.hidden = !terms.every((term) => texts[row.dataset.topic].includes(term));
  const found = rows.filter((row) => !row.hidden).map((row) => Number(row.dataset.topic));
  byId("matches").textContent = terms.length
    ? `${found.length} of ${rows.length} topics match`
    : "Largest first";
  highlight(terms, found);
  if (found.length && !found.includes(selected)) select(found[0]);
}

function highlight(terms, ids) {
  for (const mark of document.querySelectorAll("mark")) mark.replaceWith(mark.textContent);
  byId("reader").normalize();
  if (!terms.length) return;
  const escaped = terms.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${escaped.join("|")})`, "i");
  const marked = (textContent) => Object.assign(document.createElement("mark"), { textContent });
  for (const part of ids.flatMap((id) => searched[id])) {
    for (const leaf of part.children.length ? part.children : [part]) {
      const pieces = leaf.textContent.split(pattern);
      leaf.replaceChildren(...pieces.map((piece, index) => (index % 2 ? marked(piece) : piece)));
    }
  }
}

function linkedTopic(hash) {
  return data.topics[hash.match(/^#topic-(\d+)$/)?.[1]]?.id;
}

function draw() {
  select(selected);
  drawMap(byId("map"), data.topics, data.map);
  if (data.history.length) drawTraining(byId("training"), data.history);
}

document.body.classList.add("scripted");
selected = linkedTopic(location.hash) ?? Number(rows[0].dataset.topic);
draw();

byId("search").addEventListener("input", search);
byId("map").on("plotly_click", ({ points }) => open(points[0].pointIndex));
addEventListener("click", (event) => {
  const id = linkedTopic(event.target.closest("a")?.hash ?? "");
  if (id === undefined) return;
  event.preventDefault();
  open(id);
});
addEventListener("hashchange", () => {
  const id = linkedTopic(location.hash);
  if (id !== undefined) open(id);
});
// Phones fire resize as their address bar slides away; only a new width needs a new layout.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== drawnWidth) draw();
  drawnWidth = innerWidth;
});
