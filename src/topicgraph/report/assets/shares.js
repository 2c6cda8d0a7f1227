// An entry's share of each period and of each group, and the training curves.

// A point for a share, with its 95% Wilson interval.
function sharePoint(label, size, total) {
  const z = 1.959964;
  const value = size / (total || 1);
  const reach = z * Math.sqrt(size * (1 - value) + z ** 2 / 4);
  const [low, high] = [-reach, reach].map((side) => Math.max(0, (size + z ** 2 / 2 + side) / (total + z ** 2)));
  const tip = `${shorten(label, 60)}\n${count(size)} of ${count(total)}: ${percent(value)}\n(${percent(low)} to ${percent(high)})`;
  return { label, documents: size, total, value, low, high, tip };
}

// `name` is "period" or "group". Under a filter, the shares are of the part's documents that pass
// the other filter, so that a search shows how common its words are in each.
function sharesOf(name, entry) {
  const { labels, totals, counts, parents, thin } = data[`${name}s`];
  if (!selection.filters) {
    const sizeIn = (part) => (parents[entry.key] ?? counts[entry.codes[0]])[part];
    return labels.map((label, part) => ({ ...sharePoint(label, sizeIn(part), totals[part]), hollow: thin[part] }));
  }
  const { answers, matches } = selection.apartFrom(name);
  const [wholes, sizes] = [answers, documents.within(entry, matches)].map((rows) => countParts(name, rows, labels));
  const median = [...wholes].sort((a, b) => a - b)[wholes.length >> 1];
  const enough = Math.min(Math.max(median / 5, 10), 100);
  return labels.map((label, part) => ({
    ...sharePoint(label, sizes[part], wholes[part]),
    hollow: wholes[part] < enough,
    chosen: label === state[name],
  }));
}

function countParts(name, rows, wanted) {
  const { labels, index } = documents.filters[name];
  const sizes = new Map();
  for (const row of rows) sizes.set(labels[index[row]], (sizes.get(labels[index[row]]) ?? 0) + 1);
  return wanted.map((label) => sizes.get(label) ?? 0);
}

const overallShare = (points) =>
  points.reduce((sum, point) => sum + point.documents, 0) / (points.reduce((sum, point) => sum + point.total, 0) || 1);

// Choosing a point lists its documents.
const openPart = (name, label) => documents && (() => visit({ view: "documents", [name]: label }));

function drawPeriods(holder, entry, height) {
  const spikes = data.spikes.filter(([topic]) => topics[topic] === entry).map(([, period]) => period);
  const points = sharesOf("period", entry).map((point, x) => ({
    ...point,
    x,
    size: spikes.includes(point.label) ? 6 : undefined,
    open: openPart("period", point.label),
  }));
  const series = [{ colour: entry.colour, points: points.filter(({ total }) => total) }];
  drawLines(holder, { series, ticks: points, height, title: `The share of ${entry.name} over time` });
  return points;
}

function drawGroups(holder, entry) {
  const points = sharesOf("group", entry).map((point) => ({ ...point, open: openPart("group", point.label) }));
  const reference = selection.filters ? overallShare(points) : entry.size / (data.total || 1);
  drawIntervals(holder, { points, colour: entry.colour, reference, title: `The share of ${entry.name} by group` });
}

// One small chart for each loss term, because their scales differ by orders of magnitude.
function drawTraining(holder, history) {
  const terms = [...new Set(history.flatMap(Object.keys))].filter((term) => term !== "epoch");
  const figures = terms.map((term) => element("figure", {}, element("p", { className: "note" }, term.replaceAll("_", " ")), element("div", {})));
  holder.replaceChildren(...figures);
  terms.forEach((term, index) => {
    const points = history
      .filter((epoch) => Number.isFinite(epoch[term]))
      .map(({ epoch, [term]: value }) => ({ x: epoch, value, label: String(epoch), tip: `Epoch ${epoch}: ${value}` }));
    const series = [{ colour: "#2563a8", points }];
    drawLines(figures[index].lastChild, { series, ticks: points, format: numberTick, zero: false, height: 150, title: term });
  });
}
