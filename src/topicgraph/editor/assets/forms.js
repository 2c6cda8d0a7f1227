// The fields of each edit, and the step that they make.
const parents = data.entries.filter(({ key }) => key.startsWith("parent"));
const parentOf = (topic) => parents.find(({ codes }) => codes.includes(topic.codes[0]));
const bySize = [...topics].sort((a, b) => b.size - a.size);
const titled = (topic) => `${topic.id} “${shorten(topic.name, 50)}”`;
const idsOf = (entry) => entry.codes.map((code) => topics[code].id);
const chosen = () => new FormData(form).getAll("choice");
const note = (words) => element("p", { className: "note" }, words);

function field(label, properties) {
  const input = element("input", { type: "text", autocomplete: "off", dir: "auto", maxLength: 200, ...properties });
  return [element("label", { className: "field" }, label, input), input];
}

// Boxes or radio buttons for some entries, under a search if they are many.
function choices(legend, type, listed, flagged = []) {
  const rows = listed.map((entry) =>
    element(
      "label",
      { style: `--topic: ${entry.colour}` },
      element("input", { type, name: "choice", value: entry.id ?? idsOf(entry)[0] }),
      entry.id ? element("span", { className: "badge" }, entry.id) : "",
      element("bdi", {}, entry.name),
      flagged.includes(entry) ? element("span", { className: "flag" }, "alike") : "",
      element("span", { className: "note" }, count(entry.size)),
    ),
  );
  const find = element("input", { type: "search", placeholder: "Find by name or id", ariaLabel: "Find by name or id" });
  find.oninput = () => {
    const patterns = parseQuery(find.value);
    rows.forEach((row, k) => (row.hidden = !row.firstChild.checked && !hasAll(fold(`${listed[k].id ?? ""} ${listed[k].name}`), patterns)));
  };
  return element("fieldset", {}, element("legend", {}, legend), rows.length > 7 ? find : "", element("div", { className: "choices" }, ...rows));
}

// The other topics, those most like this one first.
function othersThan(topic) {
  const alike = topic ? data.editor.alike[topic.codes[0]].map((k) => topics[k]) : [];
  const listed = [...new Set([...alike, ...bySize])].filter((other) => other !== topic);
  return [listed, listed.length > 2 * alike.length ? alike : []];
}

function renameForm(entry) {
  const [label, input] = field("Name", { value: entry.name });
  const help = note(`Leave it empty to get the suggested ${entry.id ? "name" : "parents"} back.`);
  openDialog({
    title: `Rename ${entry.id ? titled(entry) : "the parent"}`,
    verb: "Rename",
    fields: [label, help],
    step: () => (input.value.trim() === entry.name ? "Type the new name." : { kind: entry.id ? "rename" : "reparent", topics: idsOf(entry), name: input.value }),
    quick: Boolean(entry.id),
  });
}

function mergeForm(topic) {
  openDialog({
    title: `Merge into ${titled(topic)}`,
    verb: "Merge",
    fields: [choices("The topics that say the same", "checkbox", ...othersThan(topic))],
    step: () => (chosen().length ? { kind: "merge", topics: [topic.id, ...chosen()] } : "Choose one or more topics."),
  });
}

function splitForm(topic) {
  const [label, input] = field("Into how many topics", { type: "number", value: 2, min: 2, max: 20 });
  openDialog({
    title: `Split ${titled(topic)}`,
    verb: "Split",
    fields: [label],
    step: () => (input.value && input.validity.valid ? { kind: "split", topics: [topic.id], count: Number(input.value) } : "Give a number from 2 to 20."),
  });
}

function dropForm(entry) {
  openDialog({
    title: entry.id ? `Drop ${titled(entry)}` : `Drop the topics of “${shorten(entry.name, 50)}”`,
    verb: "Drop",
    fields: [note("These documents stay in every file, but are counted in no topic. So are later ones like them.")],
    step: () => ({ kind: "drop", topics: idsOf(entry) }),
  });
}

function parentForm(entry) {
  const others = parents.filter((parent) => parent !== parentOf(entry));
  const [label, input] = field(others.length ? "Or a new parent" : "Its parent's name", {});
  const list = choices("Its parent", "radio", others);
  // The field that was used last decides.
  list.addEventListener("input", ({ target }) => target.type === "radio" && (input.value = ""));
  input.oninput = () => list.querySelectorAll(":checked").forEach((radio) => (radio.checked = false));
  const where = () => (input.value.trim() ? { name: input.value } : chosen().length && { beside: chosen()[0] });
  openDialog({
    title: `Move ${entry.id ? titled(entry) : "these topics"} under another parent`,
    verb: "Move",
    fields: [others.length ? list : "", label],
    step: () => (where() ? { kind: "reparent", topics: idsOf(entry), ...where() } : "Choose a parent, or name a new one."),
  });
}

function regroupForm() {
  const [label, input] = field("Under how many parents", { type: "number", value: parents.length || 2, min: 1, max: topics.length });
  openDialog({
    title: "Regroup all topics",
    verb: "Regroup",
    fields: [label, note("Like topics are put together anew. This replaces every parent, also those that you named.")],
    step: () => (input.value && input.validity.valid ? { kind: "regroup", count: Number(input.value) } : `Give a number from 1 to ${topics.length}.`),
  });
}

// A row's passages, in a run by passage.
function passagesOf(row) {
  const all = (documents.mentions?.[row] ?? []).map(([code, start, end], mention) => ({ code, mention, text: documents.texts[row].slice(start, end) }));
  return all.filter(({ text }) => text);
}

// Of a text that makes several points, only those that have the words are examples.
function addForm() {
  const hasWords = ({ text }) => selection.patterns.some((pattern) => pattern.test(fold(text)));
  const found = selection.rows.flatMap((row) => passagesOf(row).filter(hasWords).map(({ mention }) => [row, mention]));
  const examples = found.length ? found : selection.rows.map((row) => [row, -1]);
  const [rows, mentions] = [examples.map(([row]) => data.editor.rows[row]), examples.map(([, mention]) => mention)];
  const [label, input] = field("Name", { value: shorten(state.q.replace(/["“”]/g, "").replace(/ (OR|\|) /g, ", ").trim(), 60) });
  openDialog({
    title: `Make a topic of ${counted(rows.length, found.length ? "passage" : "document")}`,
    verb: "Add the topic",
    fields: [label, note("They are its examples. Others that say the same in other words come along, now and in later files.")],
    step: () => (input.value.trim() ? { kind: "add", name: input.value, rows, mentions } : "Give the topic a name."),
  });
}

function moveForm(row) {
  const passages = passagesOf(row);
  const meant = passages.find(({ code }) => openEntry().codes.includes(code)) ?? passages[0];
  const options = passages.map(({ code, mention, text }) =>
    element(
      "label",
      { style: `--topic: ${topics[code].colour}` },
      element("input", { type: "radio", name: "mention", value: mention, checked: mention === meant.mention }),
      element("span", { className: "badge" }, topics[code].id),
      element("bdi", { title: text }, text),
    ),
  );
  const what = passages.length
    ? element("fieldset", {}, element("legend", {}, "The passage"), element("div", { className: "choices" }, ...options))
    : element("q", { dir: "auto" }, shorten(documents.texts[row], 400));
  const mentions = () => new FormData(form).getAll("mention").map(Number);
  openDialog({
    title: `Move ${passages.length ? "a passage" : "this document"}`,
    verb: "Move",
    fields: [what, choices("To the topic", "radio", ...(passages.length > 1 ? [bySize] : othersThan(topics[documents.codes[row]])))],
    step: () => (chosen().length ? { kind: "correct", topics: chosen(), rows: [data.editor.rows[row]], mentions: mentions() } : "Choose a topic. Texts that say nearly the same move too."),
  });
}
