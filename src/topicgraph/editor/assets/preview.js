// What a step would do, as the server tells it.
const PREVIEW_LINES = 8;

function previewNodes({ moved, unit, topics: lines }, verb = "will move") {
  const moves = moved ? `${counted(moved, unit)} ${verb}.` : lines.length ? "No document moves." : "Nothing would change.";
  const items = lines.map((line) => previewLine(line, unit));
  const rest = items.splice(PREVIEW_LINES);
  const more = element("details", {}, element("summary", {}, `And ${counted(rest.length, "more topic")}`), element("ul", {}, ...rest));
  return [element("p", { className: "moves" }, moves), element("ul", {}, ...items), rest.length ? more : ""];
}

function previewLine({ id, before, after, quotes, along }, unit) {
  const colour = topics.find((topic) => topic.id === id)?.colour ?? "#182230";
  const text = (words) => element("bdi", {}, words);
  const fromTo = (key, word = text) =>
    before && after && before[key] !== after[key] ? [element("s", {}, word(before[key])), " → ", element("b", {}, word(after[key]))] : [word((after ?? before)[key])];
  const fate = !before ? "new" : !after ? "goes" : "";
  const isMoved = after && before?.parent !== after.parent;
  return element(
    "li",
    { style: `--topic: ${colour}`, className: fate },
    element(
      "div",
      { className: "lead" },
      element("span", {}, element("span", { className: "badge" }, id), " ", ...fromTo("name"), " ", fate && element("span", { className: "flag" }, fate)),
      element("span", { className: "size" }, ...fromTo("size", count)),
    ),
    isMoved ? element("p", { className: "note" }, "Under ", ...fromTo("parent")) : "",
    along ? element("p", { className: "note" }, `Also ${counted(along, unit)} that you did not choose${along > quotes.length ? ", such as" : ""}:`) : "",
    ...quotes.map((quote) => element("q", { dir: "auto" }, quote)),
  );
}
