// A chart for each score: against the topic count, or by setting if no count was swept.
const { scores, series } = JSON.parse(byId("data").textContent);
const counts = [...new Set(series.flatMap(({ points }) => points.map((point) => point.topics)))].sort((a, b) => a - b);
const byCount = series.some(({ points }) => points.length > 1);
const along = counts.at(-1) > 5 * counts[0] ? Math.log : (topics) => topics;

function scorePoints(key, { name, colour, points }) {
  return points.filter((point) => key in point.scores).map(({ topics, recommended, scores }) => {
    const { mean, std } = scores[key];
    const tip = `${topics} topics ${name}\n${mean.toFixed(3)}`;
    return { x: along(topics), value: mean, low: mean - std, high: mean + std, ring: recommended, label: name, colour, tip };
  });
}

function drawScores() {
  const ticks = counts.map((topics) => ({ x: along(topics), label: String(topics) }));
  scores.forEach((key, index) => {
    const lines = series.map((one) => ({ colour: one.colour, points: scorePoints(key, one) }));
    const look = { format: numberTick, zero: false, title: key };
    if (byCount) drawLines(byId(`chart-${key}`), { series: lines, ticks, height: index ? 200 : 280, ...look });
    else drawIntervals(byId(`chart-${key}`), { points: lines.flatMap(({ points }) => points), ...look });
  });
}

drawScores();
addEventListener("resize", drawScores);
