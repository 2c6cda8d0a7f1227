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
    return [this.codes[row]];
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
    const topicOf = (row) => entry.codes.length > 1 && topics[this.codes[row]];
    find("ol").replaceChildren(...shown.map((row) => this.item(row, patterns, topicOf(row))));

    find(".pager").hidden = pages < 2;
    find(".pager span").textContent = `Page ${count(page)} of ${count(pages)}`;
    link(find("[rel=prev]"), { page: page - 1 }).hidden = page === 1;
    link(find("[rel=next]"), { page: page + 1 }).hidden = page === pages;
  }

  item(row, patterns, topic) {
    const parts = Object.values(this.filters).map(({ labels, index }) => labels[index[row]]);
    const facts = [...parts.filter(Boolean), `id\u00a0${this.ids[row]}`].map((fact) => element("bdi", {}, fact));
    if (topic) {
      const style = `--topic: ${topic.colour}`;
      facts.unshift(element("a", { href: `#${topic.key}`, style }, `${topic.id} `, element("bdi", {}, topic.name)));
    }
    const item = element(
      "li",
      { tabIndex: -1, ariaCurrent: String(row) === state.row ? "true" : null },
      element("p", { dir: "auto" }, ...marked(this.texts[row] || "(empty)", patterns)),
      element("p", { className: "note" }, ...facts.flatMap((fact) => [" · ", fact]).slice(1)),
    );
    for (const hook of hooks.document) hook(item, row, patterns);
    return item;
  }
}
