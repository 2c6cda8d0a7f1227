// Talking to the server. After a change, the page is loaded anew at the same place.
const session = JSON.parse(byId("session").textContent);
const GONE = "The editor has stopped. Every edit that you saw is saved. To go on, run topicgraph open again, and use the address that it prints.";
const STALE = "The topics were changed in another tab. Reload this page to go on.";

async function ask(action, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ revision: session.revision, ...body }),
  };
  const response = await fetch(action, request).catch(() => null);
  if (!response || response.status === 403) throw new Error(showTrouble(GONE));
  if (response.status === 409) showTrouble(STALE);
  const answer = await response.json().catch(() => ({ error: "That failed. The terminal has the details." }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function showTrouble(message) {
  const reload = element("button", { onclick: () => location.reload() }, "Reload");
  byId("trouble").replaceChildren(message, " ", message === STALE ? reload : "");
  byId("trouble").hidden = !message;
  return message;
}

let changing = false;
async function change(action, step) {
  if (changing) return;
  changing = true;
  document.body.ariaBusy = "true";
  try {
    const answer = await ask(action, { step });
    const { place, ...arrival } = placeAfter(step, answer);
    showAtOnce(answer);
    await nextPaint();
    reloadAt(place, { ...arrival, told: answer.told, focus: action });
  } catch (error) {
    changing = document.body.inert = false;
    document.body.ariaBusy = null;
    throw error;
  }
}

// The list and the headings change as soon as the edit is on disk. The rest follows with the page.
function showAtOnce({ told, lines }) {
  dialog.close();
  document.body.inert = true;
  Object.assign(byId("told"), { textContent: told, className: "" });
  const open = treeRows.find(({ entry }) => entry === openEntry())?.node;
  for (const { id, before, after } of lines) {
    const known = treeRows.find(({ entry }) => entry.id === id);
    const node = known?.node ?? document.querySelector("#topic-list .topic").cloneNode(true);
    if (!before) Object.assign((open ?? list.lastElementChild).insertAdjacentElement("afterend", node), { ariaCurrent: null, style: open?.style.cssText ?? "" });
    node.hidden = !after || (before && node.hidden);
    if (!after) continue;
    node.querySelector(".badge").textContent = id;
    node.querySelector("bdi").textContent = after.name;
    if (!selection.filters) node.querySelector(".share").textContent = percent(after.size / (data.total || 1));
    if (!known) continue;
    const heading = byId(known.entry.key).querySelector("h2");
    heading.firstChild.textContent = after.name;
    const facts = heading.nextElementSibling;
    if (after.size !== before.size) facts.textContent = counted(after.size, "document");
  }
}

// A tab in the background is never painted.
const nextPaint = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });

function reloadAt(place, arrival) {
  changing = true;
  unwritten = undefined;
  history.replaceState({ ...history.state, ...arrival }, "", formatAddress(changed(place)));
  location.reload();
}

// Topics are numbered anew after an edit, so the one to show is found again by its id.
function placeAfter(step, { ids, added, heirs }) {
  const keyOf = (id) => (ids.includes(id) ? `topic-${ids.indexOf(id)}` : undefined);
  if (["add", "update"].includes(step?.kind) && added.length) {
    return { place: { ...NO_FILTER, open: keyOf(added[0]), view: "" }, reveals: true };
  }
  const entry = openEntry();
  const { section, page } = state;
  if (entry.codes[0] < 0) return { place: { section, page } };
  const { id } = topics[entry.codes[0]];
  const next = treeRows.map((row) => keyOf(row.entry.id)).find(Boolean);
  return { place: { section, page, open: keyOf(heirs[id] ?? id) ?? next }, toParent: !entry.id };
}

// On a page that has just been loaded: say what was done, and put the keyboard where it was.
function arrive() {
  const { told, toParent, focus, reveals, ...rest } = history.state;
  document.documentElement.classList.add("started");
  byId("told").textContent = told ?? "Open a topic to edit it. You see what an edit does before it is made.";
  byId("told").classList.toggle("note", !told);
  watch(session);
  if (!told) return;
  history.replaceState(rest, "");
  const parent = toParent && parentOf(openEntry());
  if (parent) go({ open: parent.key, section: state.section });
  if (reveals) reveal();
  const button = focus && byId(focus);
  if (button && !button.disabled) button.focus({ preventScroll: true });
  else focusOn(byId(state.section || openEntry().key));
}

// The server is asked how far the files are while they are behind, and when the tab is returned to.
let watchTimer;
function watch({ revision, behind, problem }) {
  clearTimeout(watchTimer);
  if (changing || byId("coder")?.open) return;
  if (revision !== session.revision) return showTrouble(STALE);
  showTrouble(session.setback || problem && `Your edits are safe, but the files cannot be written; reload to try again. ${problem}`);
  const saved = behind ? "Saved; writing the files…" : `Saved in ${shorten(session.folder.split(/[\\/]/).at(-1), 30)}`;
  byId("saved").textContent = session.edits.length ? saved : "";
  if (behind) watchTimer = setTimeout(poll, 1000);
}

const poll = () => ask("status").then(watch, () => {});
addEventListener("focus", () => changing || poll());
