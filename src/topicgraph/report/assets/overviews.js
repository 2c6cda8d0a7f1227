// The parts that show all topics at once, under the filter: the summary, the groups and the map.
hooks.render.push(() => {
  const whole = document.querySelector("#themes .whole");
  document.querySelector("#themes .filtered")?.remove();
  const themes = data.entries.filter(({ key }) => key.startsWith(whole.dataset.of));
  if (selection.filters) whole.after(matchingThemes(themes, Number(whole.dataset.room)));
});

const matrix = document.querySelector("#groups table");
let tabulated;
hooks.render.push(() => {
  const wanted = selection.filters ? selection : undefined;
  if (!matrix || wanted === tabulated) return;
  tabulated = wanted;
  matrix.hidden = selection.filters;
  document.querySelector("#groups .filtered")?.remove();
  byId("groups-filter").textContent = wanted ? "Only the documents that pass the search and the period count here." : "";
  if (wanted) matrix.after(filteredMatrix());
});

function filteredMatrix() {
  const table = Object.assign(matrix.cloneNode(true), { hidden: false, className: "matrix filtered" });
  const { answers, matches } = selection.apartFrom("group");
  const totals = [answers.length, ...countParts("group", answers, data.groups.labels)];
  table.querySelectorAll("thead small").forEach((cell, column) => (cell.textContent = count(totals[column])));
  table.tHead.rows[0].cells[data.groups.labels.indexOf(state.group) + 2].classList.toggle("chosen", data.groups.labels.includes(state.group));
  for (const row of table.tBodies[0].rows) {
    const topic = topics[row.dataset.topic];
    const overall = documents.within(topic, matches).length / (answers.length || 1);
    row.hidden = !overall;
    if (row.hidden) continue;
    row.cells[1].textContent = percent(overall);
    sharesOf("group", topic).forEach(({ value, low, high, total, tip }, part) => {
      const className = low > overall ? "above" : high < overall ? "below" : "";
      Object.assign(row.cells[part + 2], { className, textContent: total ? percent(value) : "", title: tip });
    });
  }
  return table;
}

const entryOfDot = (dot) => topics[data.map.codes[dot]] ?? entries.get("misfits");
const map = new DocumentMap(byId("map"), data.map, {
  describe: (dot) => ({ colour: entryOfDot(dot).colour, heading: entryOfDot(dot).name, text: documents?.texts[data.map.rows[dot]] ?? "" }),
  onZoom: (zoom) => zoom !== state.zoom && go({ section: "overview", zoom, page: state.page }, "zoom"),
  onOpen: documents && ((dot) => {
    map.settle();
    visit({ open: entryOfDot(dot).key, view: "documents", row: String(data.map.rows[dot]) });
  }),
});

hooks.layOut.push(() => {
  map.layOut();
  if (data.history.length) drawTraining(byId("training"), data.history);
});
hooks.render.push(() => {
  const lit = selection.filters && new Set(selection.rows);
  byId("map-filter").textContent = lit ? "Only the documents that pass the filter are in full colour." : "";
  map.show(state.zoom, lit ? (dot) => lit.has(data.map.rows[dot]) : null);
});
