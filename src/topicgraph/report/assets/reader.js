// The entry that is open: its overview with the charts, or its documents.
let pictured;
hooks.layOut.push(() => (pictured = undefined));

hooks.render.push(() => {
  const entry = openEntry();
  const { rows, sizeOf, patterns, filters } = selection;
  const article = byId(entry.key);
  for (const other of document.querySelectorAll("article.open")) {
    other.classList.remove("open");
    describeMatches(other, []);
  }
  article.classList.add("open");
  describeMatches(article, patterns, filters && `${counted(sizeOf(entry), "document")} here ${sizeOf(entry) === 1 ? "passes" : "pass"} the filter`);

  const hasTopics = entry.codes[0] >= 0;
  const listing = Boolean(documents) && (state.view === "documents" || !hasTopics);
  for (const tab of article.querySelectorAll(".tabs a")) {
    link(tab, { view: tab.dataset.view }).ariaCurrent = Boolean(tab.dataset.view) === listing ? "true" : null;
    tab.querySelector("span")?.replaceChildren(count(sizeOf(entry)));
  }
  byId("reader").classList.toggle("listing", listing);
  byId("reader").style = `--topic: ${entry.colour}`;
  if (documents) documents.panel.hidden = !listing;
  if (listing) documents.list(entry, rows);
  byId("pictures").hidden = listing || !hasTopics;
  if (byId("pictures").hidden) return;
  if (filters) article.querySelector(".whole").after(entry.graph ? matchingQuotes(entry) : matchingThemes(entry.codes.map((code) => topics[code])));
  drawPictures(entry);
});

function describeMatches(article, patterns, sentence) {
  for (const part of article.querySelectorAll(".searched")) part.replaceChildren(...marked(part.textContent, patterns));
  Object.assign(article.querySelector(".matching"), { hidden: !sentence, textContent: sentence || "" });
  article.querySelector(".filtered")?.remove();
}

// The documents that pass the filter and have most of the topic's words, for their length.
function typicalRows(entry, most) {
  const words = entry.codes.flatMap((code) => topics[code].words.slice(0, 10)).map(fold);
  documents.prepareSearch();
  const score = (text) => words.filter((word) => text.includes(word)).length / Math.sqrt(Math.max(text.length, 60));
  const scored = documents.within(entry, selection.rows).slice(0, 500).map((row) => [score(documents.folded[row]), row]);
  const best = scored.sort(([a], [b]) => b - a).map(([, row]) => row);
  return best.filter((row, rank) => documents.texts[row] !== documents.texts[best[rank - 1]]).slice(0, most);
}

// A long text is cut around the first word that the search found.
function quoted(row, limit, entry) {
  if (documents.passages(row, entry).length) return quotedPassage(row, limit, entry);
  const found = Math.max(0, selection.patterns.length ? documents.folded[row].search(selection.patterns[0]) : 0);
  const text = documents.texts[row].normalize();
  const start = found > limit / 2 && text.length > limit ? text.lastIndexOf(" ", found - limit / 4) + 1 : 0;
  return marked(shorten(`${start ? "…" : ""}${text.slice(start)}`, limit), selection.patterns);
}

// A review is cut around a passage on the entry: one that the search found, if there is any.
function quotedPassage(row, limit, entry) {
  const [text, passages] = [documents.texts[row], documents.passages(row, entry)];
  const [, first] = passages.find(([, start, end]) => hasAll(fold(text.slice(start, end)), selection.patterns)) ?? passages[0];
  const start = text.length > limit ? text.lastIndexOf(" ", first - limit / 4) + 1 : 0;
  const nodes = documents.marked(row, selection.patterns, entry, start, start + limit);
  return [start ? "…" : "", ...nodes, start + limit < text.length ? "…" : ""];
}

function matchingQuotes(entry) {
  const items = typicalRows(entry, 4).map((row) =>
    element("li", {}, element("p", { dir: "auto" }, ...quoted(row, 400, entry)), element("span", { className: "note" }, "id ", element("bdi", {}, documents.ids[row]))),
  );
  const parts = [element("h3", {}, "Typical documents that pass the filter"), element("ul", { className: "examples" }, ...items)];
  return element("div", { className: "filtered" }, ...(items.length ? parts : []));
}

function topicLink(entry) {
  const badge = entry.id ? [element("span", { className: "badge" }, entry.id)] : [];
  return element("a", { className: "topic-link", href: `#${entry.key}`, style: `--topic: ${entry.colour}` }, ...badge, element("bdi", {}, entry.name));
}

function matchingThemes(themes, most = Infinity) {
  const { sizeOf } = selection;
  const ranked = themes.filter(sizeOf).sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, most);
  const items = ranked.map((theme) =>
    element(
      "li",
      { className: "theme", style: `--topic: ${theme.colour}` },
      element("div", { className: "lead" }, topicLink(theme), element("b", {}, counted(sizeOf(theme), "document"))),
      element("span", { className: "bar", style: `width: ${(100 * sizeOf(theme)) / sizeOf(ranked[0])}%` }),
      element("q", { dir: "auto" }, ...quoted(typicalRows(theme, 1)[0], 220, theme)),
    ),
  );
  return element("ul", { className: "filtered" }, ...(items.length ? items : [element("li", { className: "note" }, "No document in a topic passes the filter.")]));
}

function drawPictures(entry) {
  if (pictured?.entry === entry && pictured.selection === selection) return;
  byId("word-graph").hidden = !entry.graph;
  if (entry.graph && pictured?.entry !== entry) drawWordGraph(document.querySelector(".word-graph"), entry);
  pictured = { entry, selection };
  if (data.periods) byId("hollow").hidden = !drawPeriods(byId("by-period"), entry).some(({ hollow, total }) => hollow && total);
  if (data.groups) drawGroups(byId("by-group"), entry);
  const charted = selection.filters && (data.periods || data.groups);
  byId("charted").textContent = charted ? "The charts count the documents that pass the filter. A chosen period or group is shaded, beside the others." : "";
}
