// Shows what the address asks for, and turns whatever the reader does into a new address.
const data = JSON.parse(byId("data").textContent);
const entries = new Map(data.entries.map((entry) => [entry.key, entry]));
const topics = data.entries.filter((entry) => entry.graph);
const firstTopic = entries.get(document.querySelector("#topic-list .topic").dataset.key);
const documents = data.rows && new Documents(byId("documents"), data.rows);
const readAddress = (hash) => parseAddress(hash, (key) => entries.has(key));
const openEntry = () => entries.get(state.open) ?? firstTopic;
let state, selection;

// Each part of the page adds its functions to these.
const hooks = {
  layOut: [], // () at the start, and when the width changes
  render: [], // () after every change of `state` and `selection`
  document: [], // (item, row, patterns) for each document that is listed
  print: [], // (entry, holder) for each topic, to add what only paper needs
};

// The present state with some changes, as seen in the explorer.
const changed = (changes) => ({ ...state, open: openEntry().key, section: "", page: "", row: "", ...changes });

// Points a link at such a state. Any other link keeps the filter, unless it brings one of its own.
function link(node, changes) {
  node.dataset.exact = "";
  return Object.assign(node, { hash: formatAddress(changed(changes)) });
}

function go(changes, gesture) {
  state = changed(changes);
  recordAddress(formatAddress(state), gesture);
  // A filter changes the height of what lies above, and must not move what the reader looks at.
  const place = () => (byId(state.section) ?? byId("topics")).getBoundingClientRect().top - byId("filter").parentNode.offsetHeight;
  const before = place();
  render();
  if (state.section !== "summary") scrollBy(0, place() - before);
}

// Goes somewhere, and takes the reader's eye and the keyboard along.
function visit(changes, from) {
  const before = openEntry();
  go(changes);
  reveal();
  const stays = from?.closest("#reader, #filter") && from.offsetParent && !state.section && openEntry() === before;
  if (!stays) focusOn(state.section ? byId(state.section) : chosenRow() ?? byId(openEntry().key));
}

const chosenRow = () => document.querySelector("#documents:not([hidden]) li[aria-current]");

function focusOn(part) {
  const target = part?.querySelector("h1, h2, h3") ?? part;
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function render() {
  selection = select(state);
  for (const hook of hooks.render) hook();
}

// Scrolls to the section that the address names, or to the open entry if it is out of sight.
function reveal() {
  const { top } = byId("reader").getBoundingClientRect();
  if (state.section === "summary") scrollTo(0, 0);
  else if (state.section) byId(state.section)?.scrollIntoView();
  else if (chosenRow()) chosenRow().scrollIntoView({ block: "center" });
  else if (top < 0 || top > innerHeight / 2) byId("reader").scrollIntoView();
  rememberScroll();
}

function restore() {
  const scroll = rememberedScroll();
  state = readAddress(location.hash);
  render();
  if (scroll === undefined) reveal();
  else scrollTo(0, scroll);
}

function follow(event) {
  const anchor = event.target.closest("a[href^='#'], a[data-exact]");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  map.settle();
  const target = readAddress(anchor.hash);
  const { q, group, period, zoom } = state;
  if ("exact" in anchor.dataset) visit(target, anchor);
  else if (target.section) visit({ ...state, section: target.section }, anchor);
  else if (target.q || target.group || target.period) visit({ ...target, zoom }, anchor);
  else visit({ ...target, q, group, period, zoom, view: target.view || (q && state.view) }, anchor);
}

function start() {
  const layOut = () => hooks.layOut.forEach((hook) => hook());
  layOut();
  restore();
  addEventListener("popstate", restore);
  addEventListener("click", follow);
  // Phones fire resize as their address bar slides away; only a new width needs a new layout.
  let drawnWidth = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth === drawnWidth) return;
    drawnWidth = innerWidth;
    layOut();
    render();
  });
}
