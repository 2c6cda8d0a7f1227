// What is on the screen is a function of the address, so Back, reload and sharing return to it:
//   #topic-7?view=documents&q=refund    an entry of the tree, and how it is shown
//   #groups?open=topic-7                a section, and the entry that is open above it
const SETTINGS = ["open", "view", "q", "group", "period", "page", "row", "zoom"];

function parseAddress(hash, isEntry) {
  const [anchor, query] = hash.slice(1).split(/\?(.*)/s);
  const given = new URLSearchParams(query);
  const state = Object.fromEntries(SETTINGS.map((name) => [name, given.get(name) ?? ""]));
  if (isEntry(anchor)) return { ...state, open: anchor, section: "" };
  return { ...state, open: isEntry(state.open) ? state.open : "", section: anchor || "summary" };
}

function formatAddress(state) {
  const names = SETTINGS.filter((name) => state[name] && (name !== "open" || state.section));
  const query = String(new URLSearchParams(names.map((name) => [name, state[name]])));
  return `#${state.section || state.open}${query && "?"}${query}`;
}

// The browser would restore the scroll position before the page has the shape that it had then.
// So each step of the history has a number, under which its position is kept.
history.scrollRestoration = "manual";
const scrolls = new Map();
const newStep = () => ({ step: Math.random() });
const rememberScroll = () => scrolls.set(history.state?.step, scrollY);

// Undefined for a step that has not been seen before.
function rememberedScroll() {
  if (!history.state) history.replaceState(newStep(), "");
  return scrolls.get(history.state.step) ?? history.state.scroll;
}

// A run of changes by one gesture, such as typing, is a single step for Back. Safari throws after
// a hundred changes of history in ten seconds, so that step is rewritten a few times a second.
const WRITE_EVERY = 300;
let unwritten, writeTimer, lastGesture;

function writeStep() {
  writeTimer = clearTimeout(writeTimer);
  history.replaceState({ ...history.state, scroll: scrollY }, "", unwritten);
  unwritten = undefined;
}

function recordAddress(address, gesture) {
  if (address === (unwritten ?? location.hash)) return;
  if (gesture && gesture === lastGesture) {
    unwritten = address;
    writeTimer ??= setTimeout(writeStep, WRITE_EVERY);
    return;
  }
  writeStep();
  history.pushState(newStep(), "", address);
  rememberScroll();
  lastGesture = gesture;
}

addEventListener("scroll", rememberScroll);
addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && event.preventDefault());
addEventListener("pagehide", writeStep);
addEventListener("popstate", () => {
  writeTimer = clearTimeout(writeTimer);
  unwritten = lastGesture = undefined;
});
