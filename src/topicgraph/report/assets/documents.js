// The documents that the page holds: filtering them, and listing them a page at a time.
const PAGE_SIZE = 25;

class Documents {
  constructor(panel, rows) {
    Object.assign(this, { panel }, rows);
    for (const [name, { labels }] of Object.entries(this.filters)) {
      const options = labels.map((label) => new Option(shorten(label, 60), label));
      panel.querySelector(`[name=${name}]`).append(...options);
    }
  }

  // The codes that a row is counted under: its topics, or why it has none.
  codesOf(row) {
    if (!this.mentions || this.codes[row] < 0) return [this.codes[row]];
    return [...new Set(this.mentions[row].map(([topic]) => topic))];
  }

  within(entry, rows) {
    const codes = new Set(entry.codes);
    return rows.filter((row) => this.codesOf(row).some((code) => codes.has(code)));
  }

  prepareSearch() {
    this.folded ??= this.texts.map(fold);
  }

  // The rows that pass the search and the filters. A search also finds a whole id.
  matching(state) {
    const patterns = parseQuery(state.q);
    if (patterns.length) this.prepareSearch();
    let rows = [...this.codes.keys()];
    for (const [name, { labels, index }] of Object.entries(this.filters)) {
      const part = labels.indexOf(state[name]);
      if (state[name]) rows = rows.filter((row) => index[row] === part);
    }
    const id = state.q.trim();
    if (!patterns.length) return rows;
    return rows.filter((row) => hasAll(this.folded[row], patterns) || this.ids[row] === id);
  }

  // A row that the address names decides the page.
  list(entry, matching) {
    const rows = this.within(entry, matching);
    const chosen = state.row ? rows.indexOf(Number(state.row)) : -1;
    const pages = Math.ceil(rows.length / PAGE_SIZE);
    const page = Math.max(1, Math.min(parseInt(state.page) || Math.floor(chosen / PAGE_SIZE) + 1, pages));
    const find = (selector) => this.panel.querySelector(selector);
    const filtered = Boolean(state.q || state.group || state.period);

    const noun = rows.length === 1 ? "document" : "documents";
    find("#found span").textContent = `${count(rows.length)} ${noun}${filtered ? " found" : ""}.`;
    const elsewhere = link(find(".elsewhere"), { open: "all" });
    elsewhere.textContent = `Show all ${count(matching.length)}, of every topic`;
    elsewhere.hidden = !filtered || rows.length === matching.length;
    link(find(".clear"), NO_FILTER).hidden = !filtered;

    const patterns = parseQuery(state.q);
    const shown = rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    find("ol").replaceChildren(...shown.map((row) => this.item(row, patterns, entry)));

    find(".pager").hidden = pages < 2;
    find(".pager span").textContent = `Page ${count(page)} of ${count(pages)}`;
    link(find("[rel=prev]"), { page: page - 1 }).hidden = page === 1;
    link(find("[rel=next]"), { page: page + 1 }).hidden = page === pages;
  }

  passages(row, entry) {
    return this.mentions?.[row].filter(([code, start, end]) => entry.codes.includes(code) && start < end) ?? [];
  }

  // A row's text, with what was searched for, and its passages on the entry's topics, marked.
  marked(row, patterns, entry, at = 0, until = Infinity) {
    const text = this.texts[row].slice(0, until) || "(empty)";
    const nodes = [];
    for (const [code, start, end] of this.passages(row, entry)) {
      if (start < at || start >= until) continue;
      const about = { className: "passage", title: topics[code].name, style: `--topic: ${topics[code].colour}` };
      const passage = element("mark", about, ...marked(text.slice(start, end), patterns));
      nodes.push(...marked(text.slice(at, start), patterns), passage);
      at = end;
    }
    return [...nodes, ...marked(text.slice(at), patterns)];
  }

  item(row, patterns, entry) {
    const parts = Object.values(this.filters).map(({ labels, index }) => labels[index[row]]);
    const facts = [...parts.filter(Boolean), `id\u00a0${this.ids[row]}`].map((fact) => element("bdi", {}, fact));
    const named = entry.codes.length > 1 ? this.codesOf(row).filter((code) => code >= 0 && entry.codes.includes(code)) : [];
    for (const topic of named.reverse().map((code) => topics[code])) {
      const style = `--topic: ${topic.colour}`;
      facts.unshift(element("a", { href: `#${topic.key}`, style }, `${topic.id} `, element("bdi", {}, topic.name)));
    }
    const item = element(
      "li",
      { tabIndex: -1, ariaCurrent: String(row) === state.row ? "true" : null },
      element("p", { dir: "auto" }, ...this.marked(row, patterns, entry)),
      element("p", { className: "note" }, ...facts.flatMap((fact) => [" · ", fact]).slice(1)),
    );
    for (const hook of hooks.document) hook(item, row, patterns);
    return item;
  }
}
