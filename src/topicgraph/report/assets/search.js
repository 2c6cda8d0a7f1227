// Finding words, whatever their case and accents.
const ACCENTED = /[\u00c0-\u024f\u0370-\u03ff\u1e00-\u1fff]/g;

// Of the same length as the composed text, so that a match can be marked in it.
const fold = (text) =>
  text
    .normalize()
    .replace(ACCENTED, (letter) => letter.normalize("NFD")[0])
    .replaceAll("’", "'")
    .toLowerCase();

// A pattern for each word or "quoted phrase"; those that OR joins share one.
function parseQuery(query) {
  const needed = [];
  let joins = false;
  for (const [typed, phrase] of query.matchAll(/["“”]([^"“”]*)["“”]?|\S+/g)) {
    const term = fold(phrase ?? typed);
    if (typed === "OR" || typed === "|") joins = needed.length > 0;
    else if (term.trim()) {
      if (!joins) needed.push([]);
      needed.at(-1).push(...(phrase === undefined ? wordForms(term) : [literally(term)]));
      joins = false;
    }
  }
  return needed.map((forms) => new RegExp(forms.join("|")));
}

// A short term must start a word, or "app" would find "happy"; a longer one need not, so that
// "karte" finds "Kreditkarte".
function literally(term) {
  const start = /^[a-z0-9]{1,4}$/.test(term) ? "\\b" : "";
  return start + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

// A word finds most of its plurals by starting them. These are the other ways between the two.
const INFLECTIONS = [[/(?<=..)ies$/, "y"], [/(?<=.[^aeiou])y$/, "ies"], [/(?<=.(s|x|z|ch|sh|o))es$/, ""], [/(?<=..[^s])s$/, ""]];
function wordForms(word) {
  const others = INFLECTIONS.filter(([ending]) => ending.test(word)).map((rule) => word.replace(...rule));
  return [literally(word), ...others.map((form) => `${literally(form)}(?!\\w)`)];
}

const hasAll = (folded, patterns) => patterns.every((pattern) => pattern.test(folded));

// The text as nodes, with whatever the patterns find in <mark>.
function marked(text, patterns) {
  if (!patterns.length) return [text];
  const composed = text.normalize();
  const any = new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g");
  const nodes = [];
  let end = 0;
  for (const { index, 0: found } of fold(text).matchAll(any)) {
    nodes.push(composed.slice(end, index), element("mark", {}, composed.slice(index, index + found.length)));
    end = index + found.length;
  }
  return [...nodes, composed.slice(end)];
}
