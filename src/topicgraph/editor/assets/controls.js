// The buttons that the editor adds to the report.
const { movesTexts, advice } = data.editor;
const button = (label, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, label);

// Under the heading of the topic or parent that is open.
hooks.render.push(() => {
  const entry = openEntry();
  const article = byId(entry.key);
  if (entry.codes[0] < 0 || article.querySelector(".actions")) return;
  const hasOthers = entry.codes.length < topics.length;
  const offered = [
    ["Rename", renameForm, true],
    ["Merge", mergeForm, entry.id && hasOthers],
    ["Split", splitForm, entry.id && movesTexts],
    ["Change parent", parentForm, hasOthers],
    ["Drop", dropForm, hasOthers],
  ];
  const buttons = offered.filter(([, , fits]) => fits).map(([label, open]) => button(label, () => open(entry)));
  article.querySelector(".matching").before(element("p", { className: "actions" }, ...buttons));
});

// Under the search.
const adder = button("", addForm, { id: "add" });
const regrouper = button("Regroup", regroupForm, { id: "regroup" });
byId("matches").after(adder, regrouper);
hooks.render.push(() => {
  adder.hidden = !(movesTexts && selection.patterns.length && selection.rows.length);
  adder.textContent = `Make a topic of ${selection.rows.length === 1 ? "this document" : `these ${count(selection.rows.length)}`}`;
  regrouper.hidden = selection.active || topics.length < 3;
});

// Beside each document.
hooks.document.push((item, row) => {
  if (movesTexts && topics.length > 1) item.querySelector(".note").append(button("Move", () => moveForm(row), { className: "move" }));
});

// Advice shows what it would do once it comes into view, so that one click accepts it.
for (const { message, step } of advice) {
  const finding = [...document.querySelectorAll("#health .finding")].find((node) => node.querySelector("b")?.textContent === message);
  if (!finding) continue;
  const holder = element("div", { className: "preview advice" }, note("Working out what would move…"));
  const refuse = (error) => holder.replaceChildren(element("p", { className: "warning", role: "alert" }, error.message));
  finding.after(holder);
  const watcher = new IntersectionObserver(async ([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    watcher.disconnect();
    const answer = await ask("preview", { step }).catch(refuse);
    if (!answer) return;
    const accept = button(answer.told, () => change("make", step).catch(refuse), { className: "primary" });
    holder.replaceChildren(...previewNodes(answer), answer.topics.length ? accept : "");
  });
  watcher.observe(byId("health"));
}

// Undo and redo, and the list of edits.
for (const [action, told] of [["undo", session.edits[session.done - 1]], ["redo", session.edits[session.done]]]) {
  const onclick = () => change(action).catch((error) => byId("trouble").hidden && showTrouble(error.message));
  Object.assign(byId(action), { disabled: !told, title: told ?? "", onclick });
}
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || document.querySelector("dialog[open]") || event.target.matches("input")) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
});
byId("edits").append(...session.edits.map((told, k) => element("li", { dir: "auto" }, k < session.done ? told : element("s", { title: "Undone" }, told))));
byId("no-edits").hidden = session.edits.length > 0;
for (const node of document.querySelectorAll("[data-show]")) node.textContent = session[node.dataset.show];
