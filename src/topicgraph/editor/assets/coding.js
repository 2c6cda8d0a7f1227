// Coding rows by keyboard. Each is sent as it is left, and counts as saved once the server says so.
const coder = byId("coder");
const finder = byId("code-finder");
const codeList = treeRows.map(({ entry }) => entry).filter(({ id }) => id);
let sitting;

async function startCoding(kind) {
  const own = (sitting = { kind, rows: [], at: 0, saved: new Set(), queue: Promise.resolve() });
  byId("coder-title").textContent = kind === "teach" ? "Teach the model" : "The blind audit";
  showCoder("waiting", note("Choosing the rows…"));
  coder.showModal();
  try {
    own.rows = (await ask("rows", { kind })).rows;
  } catch (error) {
    return failCoding(error);
  }
  if (sitting !== own || !coder.open) return;
  if (!own.rows.length) return showCoder("waiting", note("No row is left to code."));
  showCoder("coding");
  showRow(kind === "audit" ? Math.max(0, own.rows.findIndex(({ codes }) => !codes)) : 0);
}

function showCoder(stage, ...nodes) {
  coder.dataset.stage = stage;
  byId("coder-message").replaceChildren(...nodes);
  (stage === "coding" ? finder : byId("finish")).focus();
}

function failCoding({ message }) {
  sitting.failed = true;
  showCoder("waiting", element("p", { className: "finding grave", role: "alert" }, `${message} ${sitting.saved.size ? `${counted(sitting.saved.size, "row")} of this sitting were saved.` : ""}`));
}

function showRow(at) {
  if (at >= sitting.rows.length) return finishCoding();
  sitting.at = Math.max(at, 0);
  const { text, codes } = sitting.rows[sitting.at];
  sitting.chosen = [...(codes ?? [])];
  byId("code-text").textContent = text;
  byId("code-text").scrollTop = 0;
  showProgress();
  clearFinder();
}

function showProgress() {
  byId("coder-progress").textContent = `Row ${count(sitting.at + 1)} of ${count(sitting.rows.length)} · ${count(sitting.saved.size)} saved`;
}

function clearFinder() {
  finder.value = "";
  showCodes(-1);
  finder.focus();
}

// The topics keep one order, so that the hand learns their numbers and the audit gets no hint.
function showCodes(active) {
  const patterns = parseQuery(finder.value);
  const isId = (topic) => fold(topic.id) === fold(finder.value.trim());
  const found = codeList.filter((topic) => hasAll(fold(`${topic.id} ${topic.name}`), patterns)).sort((a, b) => isId(b) - isId(a));
  Object.assign(sitting, { found, active: Math.min(active, found.length - 1) });
  const labelled = (topic) => [element("span", { className: "badge" }, topic.id), element("bdi", {}, topic.name)];
  const options = found.map((topic, place) =>
    element(
      "li",
      { id: `code-${topic.id}`, role: "option", ariaSelected: String(sitting.chosen.includes(topic.id)), className: place === sitting.active ? "active" : "", style: `--topic: ${topic.colour}`, onclick: () => toggleCode(topic) },
      element("kbd", { hidden: place > 8 || Boolean(finder.value) }, Math.min(place + 1, 9)),
      ...labelled(topic),
    ),
  );
  byId("code-options").replaceChildren(...options);
  finder.setAttribute("aria-activedescendant", options[sitting.active]?.id ?? "");
  options[sitting.active]?.scrollIntoView({ block: "nearest" });

  const chosenTopics = sitting.chosen.map((id) => codeList.find((topic) => topic.id === id));
  const chips = chosenTopics.map((topic) => element("button", { type: "button", title: "Take this off", style: `--topic: ${topic.colour}`, onclick: () => toggleCode(topic) }, ...labelled(topic), "×"));
  byId("code-chosen").replaceChildren(...(chips.length ? chips : [note("No topic is chosen.")]));
  byId("code-next").ariaDisabled = String(!chips.length);
}

function toggleCode({ id }) {
  sitting.chosen = sitting.chosen.includes(id) ? sitting.chosen.filter((other) => other !== id) : [...sitting.chosen, id];
  clearFinder();
}

function saveRow(codes) {
  const own = sitting;
  const { row } = Object.assign(own.rows[own.at], { codes });
  own.queue = own.queue.then(async () => {
    if (own.failed) return;
    session.revision = (await ask("code", { row, codes })).revision;
    own.saved.add(row);
    showProgress();
  }).catch(failCoding);
  showRow(own.at + 1);
}

// The model learns when a sitting ends. What that moved is shown, and the usual Undo takes it back.
async function finishCoding() {
  const own = sitting;
  if (own.ending) return own.ended && leaveCoding();
  own.ending = true;
  await own.queue;
  if (own.kind === "teach" && own.saved.size && !own.failed) {
    showCoder("waiting", note(`Learning from ${counted(own.saved.size, "row")}…`));
    const answer = await ask("learned", {}).catch(failCoding);
    if (answer) showCoder("waiting", element("div", { className: "preview" }, ...previewNodes(answer, "moved")));
    own.ended = true;
  } else leaveCoding();
}

function leaveCoding() {
  if (!sitting.saved.size) return coder.close();
  const told = `Saved: ${counted(sitting.saved.size, "coded row")}`;
  reloadAt({ section: sitting.kind === "audit" ? "accuracy" : state.section }, { told, reveals: true });
}

finder.addEventListener("input", () => showCodes(finder.value ? 0 : -1));
finder.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { found, active, chosen, at } = sitting;
  const always = {
    ArrowDown: () => showCodes(active + 1),
    ArrowUp: () => showCodes(Math.max(active - 1, 0)),
    Enter: () => event.repeat || (found[active] ? toggleCode(found[active]) : finder.value || byId("code-next").click()),
  };
  const whenEmpty = {
    ArrowLeft: () => showRow(at - 1),
    ArrowRight: () => showRow(at + 1),
    Backspace: () => event.repeat || (chosen.length && toggleCode({ id: chosen.at(-1) })),
    0: () => event.repeat || saveRow([]),
    ...Object.fromEntries(found.slice(0, 9).map((topic, place) => [place + 1, () => toggleCode(topic)])),
  };
  const act = always[event.key] ?? (!finder.value && whenEmpty[event.key]);
  if (!act) return;
  event.preventDefault();
  act();
});
byId("code-next").onclick = () => sitting.chosen.length && saveRow(sitting.chosen);
byId("code-none").onclick = () => saveRow([]);
byId("code-back").onclick = () => showRow(sitting.at - 1);
byId("code-skip").onclick = () => showRow(sitting.at + 1);
byId("finish").onclick = finishCoding;
// Not the dialog's "cancel", which a browser lets a page refuse only once.
coder.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  finishCoding();
});
coder.addEventListener("close", () => sitting.queue.then(() => sitting.saved.size && leaveCoding()));
for (const opener of document.querySelectorAll("[data-codes]")) opener.onclick = () => startCoding(opener.dataset.codes);
