// A topic's share in every period of the model's runs. No line crosses a break.
function drawHistory(holder, topic, height) {
  const settled = own.settled[topic];
  const breaks = (x) => x > 0 && settled[x] !== settled[x - 1];
  const mean = (name, table, x) => (table?.[topic][x] == null ? "" : `\n${name} ${table[topic][x].toFixed(2)}`);
  const places = own.labels.map((label, x) => ({ x, label }));
  const points = places.flatMap(({ x, label }) => {
    if (own.sizes[topic][x] === null) return [];
    const point = sharePoint(label, own.sizes[topic][x], own.totals[x]);
    const tip = point.tip + mean("Score", own.scores, x) + mean("Tone", own.tones, x);
    return { ...point, x, tip, hollow: own.thin[x], broken: breaks(x) };
  });
  const rules = places.filter(({ x }) => breaks(x)).map(({ x }) => ({ x: x - 0.5, label: "break" }));
  const series = [{ colour: topics[topic].colour, points }];
  drawLines(holder, { series, ticks: places, rules, height, title: "Share over all runs" });
}

function drawHistories(part, height) {
  for (const holder of part?.querySelectorAll(".history-chart") ?? []) drawHistory(holder, holder.dataset.topic, height);
}

hooks.layOut.push(() => drawHistories(byId("history"), 130));
hooks.render.push(() => drawHistories(byId(openEntry().key), 180));
hooks.print.push((entry, holder) => {
  const figure = element("figure", {}, element("h3", {}, "Share over all runs"), element("div", {}));
  drawHistory(holder.appendChild(figure).lastChild, entry.codes[0], 150);
});
