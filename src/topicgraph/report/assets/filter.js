// The filter: a search, a group and a period. It holds for the whole page, and a bar shows it.
const NO_FILTER = { q: "", group: "", period: "" };
const NO_ANSWER = -3;

// What passes a filter:
//   rows, sizeOf(entry)  the page's documents that do, and how many of them an entry has
//   filters              whether any document can be left out; `active`, any topic
//   found                the topics that have such documents, or are named for the words
//   apartFrom(name)      the same without the filter of that name, and the answers that it is among
let lastSelection;
function select({ q, group, period }) {
  const key = JSON.stringify([q, group, period]);
  if (lastSelection?.key === key) return lastSelection;
  const rows = documents?.matching({ q, group, period }) ?? [];
  const sizeOf = remembered((entry) => documents?.within(entry, entry.graph ? byTopic[entry.codes[0]] : rows).length ?? 0);
  const byTopic = topics.map(() => []);
  for (const row of rows) for (const code of documents.codesOf(row)) byTopic[code]?.push(row);
  const patterns = parseQuery(q);
  const says = (...words) => patterns.length > 0 && hasAll(fold(words.join(" ")), patterns);
  const found = topics.filter((topic) => sizeOf(topic) > 0 || says(topic.id, topic.name, ...topic.words));
  const active = Boolean(patterns.length || (documents && (group || period)));
  const apartFrom = remembered((name) => ({
    matches: documents.matching({ q, group, period, [name]: "" }),
    answers: documents.matching({ q: "", group, period, [name]: "" }).filter((row) => documents.codes[row] !== NO_ANSWER),
  }));
  lastSelection = { key, rows, sizeOf, patterns, says, active, filters: active && Boolean(documents), found, apartFrom };
  return lastSelection;
}

function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

hooks.render.push(() => {
  const bar = byId("filter");
  for (const field of document.querySelectorAll("#search, .filters > *")) field.value = state[field.name || "q"];
  document.documentElement.classList.toggle("filtering", selection.filters);
  bar.hidden = !selection.active;

  // Taking a filter off leaves the reader where they are.
  const remover = (changes, className, ...children) => {
    const button = element("button", { className }, ...children);
    button.onclick = () => {
      go({ ...changes, section: state.section });
      (bar.querySelector("button") ?? byId("search")).focus({ preventScroll: true });
    };
    return button;
  };
  const names = Object.entries({ q: "Search", group: "Group", period: "Period" }).filter(([name]) => state[name] && selection.active);
  const chips = names.map(([name, title]) =>
    Object.assign(remover({ [name]: "" }, "chip", `${title}: `, element("b", { dir: "auto" }, shorten(state[name], 40))), { title: "Remove this filter" }),
  );
  const isSample = documents?.codes.length < entries.get("all").size;
  const size = documents ? `${count(selection.rows.length)} of ${isSample ? "a sample of " : ""}${counted(documents.codes.length, "document")}` : "";
  bar.replaceChildren(...(chips.length ? [...chips, element("span", { className: "note" }, size), remover(NO_FILTER, "clear", "Show everything")] : []));
  document.documentElement.style.setProperty("--below-masthead", `${bar.parentNode.offsetHeight + 12}px`);
});

documents?.panel.addEventListener("input", ({ target: { name, value } }) => {
  if (name in NO_FILTER) go({ [name]: value }, name === "q" ? "typing" : name);
});
