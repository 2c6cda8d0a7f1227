// The Plotly charts.
const count = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const shorten = (text, limit) =>
  [...text].length > limit ? `${[...text].slice(0, limit - 1).join("")}…` : text;
// Plotly reads tags and entities in every label, so users' text passes through here.
const plain = (text) => text.replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function plot(element, traces, { xaxis, yaxis, ...layout }) {
  const axis = { fixedrange: true, automargin: true, zeroline: false, gridcolor: "#edeff3" };
  const family = getComputedStyle(document.body).fontFamily;
  const style = {
    width: element.clientWidth,
    font: { family, size: 12, color: "#5d6879" },
    margin: { t: 6, r: 10, b: 6, l: 6 },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#cbd1da", font: { family, color: "#182230" } },
    showlegend: false,
    dragmode: false,
    xaxis: { ...axis, ticklabelstandoff: 4, ...xaxis },
    yaxis: { ...axis, ticklabelstandoff: 6, ...yaxis },
  };
  return Plotly.react(element, traces, { ...style, ...layout }, { displayModeBar: false });
}

function shareHovers({ labels, totals, share, low, high }, id) {
  return labels.map(
    (label, part) =>
      `<b>${plain(label)}</b><br>${percent(share[id][part])} of ${count(totals[part])}` +
      `<br>(${percent(low[id][part])} to ${percent(high[id][part])})`,
  );
}

function drawPeriods(element, periods, { id, colour }) {
  const x = periods.starts;
  const edge = { x, mode: "lines", line: { width: 0 }, hoverinfo: "skip" };
  const share = {
    x,
    y: periods.share[id],
    mode: x.length > 40 ? "lines" : "lines+markers",
    line: { color: colour, width: 2 },
    marker: { size: 5 },
    hovertext: shareHovers(periods, id),
    hoverinfo: "text",
  };
  const band = [
    { ...edge, y: periods.low[id] },
    { ...edge, y: periods.high[id], fill: "tonexty", fillcolor: `${colour}22` },
  ];
  const ticks = x.length <= 5 ? { tickvals: x, ticktext: periods.labels } : { nticks: 6 };
  plot(element, [...band, share], {
    height: 220,
    xaxis: { type: "date", showgrid: false, ...ticks },
    yaxis: { tickformat: ".1~%", rangemode: "tozero" },
  });
}

function drawGroups(element, groups, { id, colour, share: overall }) {
  const share = groups.share[id];
  const rows = share.map((_, row) => row);
  const dots = {
    x: share,
    y: rows,
    mode: "markers",
    marker: { color: colour, size: 9 },
    error_x: {
      array: rows.map((row) => groups.high[id][row] - share[row]),
      arrayminus: rows.map((row) => share[row] - groups.low[id][row]),
      color: `${colour}66`,
      thickness: 3,
      width: 0,
    },
    hovertext: shareHovers(groups, id),
    hoverinfo: "text",
  };
  const average = { type: "line", x0: overall, x1: overall, yref: "paper", y0: 0, y1: 1 };
  plot(element, [dots], {
    height: Math.max(220, 22 * rows.length + 40),
    xaxis: { tickformat: ".1~%", rangemode: "tozero", nticks: 6 },
    yaxis: {
      tickvals: rows,
      ticktext: groups.labels.map((label) => plain(shorten(label, 20))),
      range: [rows.length - 0.5, -0.5],
    },
    shapes: [{ ...average, line: { color: "#98a2b3", width: 1, dash: "dot" } }],
  });
}

// Both axes count pixels, so that spread() can keep the bubbles and their labels apart.
function drawMap(element, topics, { positions, links }) {
  const width = element.clientWidth;
  const height = Math.round(Math.min(860, 260 + (topics.length * 9000) / width + topics.length));
  const sizes = topics.map((topic) => topic.size);
  const total = sizes.reduce((sum, size) => sum + size, 0) || 1;
  const scale = Math.min((0.08 * width * height) / total, 80 ** 2 / Math.max(...sizes, 1));
  // Where room is short, only the largest topics are named.
  const room = Math.floor((width * height) / 7000 - topics.length / 6);
  const named = new Set([...topics].sort((a, b) => b.size - a.size).slice(0, Math.max(room, 5)));
  const bubbles = topics.map((topic) => {
    const diameter = Math.max(8, Math.sqrt(scale * topic.size));
    const name = width > 700 && topics.length <= 40 ? topic.name : topic.name.split(", ")[0];
    const label = named.has(topic) ? shorten(name, 26) : "";
    const [textWidth, textHeight] = [6.8 * label.length, label ? 16 : 0];
    return { diameter, label, width: Math.max(diameter, textWidth), height: diameter + textHeight };
  });
  spread(bubbles, positions, width, height);
  const x = bubbles.map((bubble) => bubble.x);
  const y = bubbles.map((bubble) => bubble.y - (bubble.label ? 8 : 0));

  const lines = {
    x: links.flatMap(([a, b]) => [x[a], x[b], null]),
    y: links.flatMap(([a, b]) => [y[a], y[b], null]),
    mode: "lines",
    line: { color: "#cfd5de", width: 1 },
    hoverinfo: "skip",
  };
  const marks = {
    x,
    y,
    mode: "markers+text",
    // Plotly never brings back a label that was once empty.
    text: bubbles.map((bubble) => plain(bubble.label) || " "),
    textposition: "bottom center",
    textfont: { color: "#182230" },
    marker: {
      size: bubbles.map((bubble) => bubble.diameter),
      color: topics.map((topic) => topic.colour),
      opacity: 0.88,
      line: { color: "#fff", width: 1.5 },
    },
    hovertext: topics.map(
      ({ id, name, size, share }) => `<b>${id}: ${plain(name)}</b><br>${count(size)} (${percent(share)})`,
    ),
    hoverinfo: "text",
  };
  return plot(element, [lines, marks], {
    height,
    margin: { t: 0, r: 0, b: 0, l: 0 },
    xaxis: { visible: false, range: [0, width] },
    yaxis: { visible: false, range: [height, 0] },
  });
}

// One small chart for each loss term, because their scales differ by orders of magnitude.
function drawTraining(element, history) {
  const terms = [...new Set(history.flatMap(Object.keys))].filter((term) => term !== "epoch");
  while (element.children.length < terms.length) element.append(document.createElement("div"));
  terms.forEach((term, index) => {
    const curve = {
      x: history.map((epoch) => epoch.epoch),
      y: history.map((epoch) => epoch[term]),
      mode: history.length > 20 ? "lines" : "lines+markers",
      connectgaps: true,
      line: { color: "#2563a8", width: 2 },
      hovertemplate: "Epoch %{x}: %{y}<extra></extra>",
    };
    plot(element.children[index], [curve], {
      height: 170,
      title: { text: plain(term.replaceAll("_", " ")), font: { size: 13 } },
      margin: { t: 28, r: 10, b: 6, l: 6 },
      xaxis: { showgrid: false, dtick: history.length < 6 ? 1 : undefined },
    });
  });
}
