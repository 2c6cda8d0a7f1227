// The list of parents and topics, and the search above it.
const list = byId("topic-list");
const treeRows = [...list.querySelectorAll("a")].map((node) => {
  const [share, bar] = [".share", ".bar"].map((selector) => node.querySelector(selector));
  return { node, share, bar, entry: entries.get(node.dataset.key), usual: share.textContent };
});

hooks.render.push(() => {
  const { rows, sizeOf, active, filters, found } = selection;
  const shownSize = (entry) => (filters ? sizeOf(entry) : entry.size);
  const most = Math.max(1, ...topics.map(shownSize));
  for (const { node, share, bar, entry, usual } of treeRows) {
    link(node, { open: entry.key });
    node.hidden = active && !sizeOf(entry) && !entry.codes.some((code) => found.includes(topics[code]));
    node.ariaCurrent = entry === openEntry() ? "true" : null;
    share.textContent = filters ? count(sizeOf(entry)) : usual;
    if (bar) bar.style.width = `${(100 * shownSize(entry)) / most}%`;
  }
  const status = [active ? `${found.length} of ${topics.length} topics match` : "Largest first"];
  if (active && rows.length) status.push(" · ", link(element("a", { href: "#all" }, counted(rows.length, "document")), { open: "all" }));
  byId("matches").replaceChildren(...status);

  const row = list.querySelector("[aria-current]");
  const lowest = row?.offsetTop + row?.offsetHeight - list.clientHeight + 8;
  if (row) list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, row.offsetTop));
});

// A topic that is named for the words, or else the one where they occur most.
function bestTopic(q) {
  const { found, sizeOf, says, active } = select({ ...state, q });
  const wordRank = ({ words }) => [...words.map((word) => says(word)), true].indexOf(true);
  const isNamed = (topic) => says(topic.id, topic.name) && (!documents || sizeOf(topic) > 0 || says(topic.id));
  const order = (a, b) => isNamed(b) - isNamed(a) || sizeOf(b) - sizeOf(a) || wordRank(a) - wordRank(b);
  return (active && [...found].sort(order)[0]) || openEntry();
}

byId("search").addEventListener("input", ({ target: { value: q } }) => {
  const open = state.open === "all" ? "all" : bestTopic(q).key;
  go({ q, open, view: q && documents ? "documents" : state.view }, "typing");
});
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && !event.repeat && visit({}));
byId("topics").addEventListener("focusin", () => documents?.prepareSearch());

// Arrows move within the list, and Escape leads back to it from what it opened.
list.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const shown = treeRows.map(({ node }) => node).filter((node) => !node.hidden);
  shown[shown.indexOf(event.target) + step]?.focus();
});
byId("reader").addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.target.matches("input, select")) list.querySelector("[aria-current]")?.focus();
});
