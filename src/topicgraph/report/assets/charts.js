// The two kinds of chart, in SVG so that they print. Both draw points, each of which may have:
//   value, low, high    where it is, and its interval
//   label, tip          its name, and what hovering over it says
//   hollow              whether it rests on too little to set the axis
//   chosen, ring, size  whether it is shaded, circled or larger
//   open()              what choosing it does
const percentTick = (share) => `${+(100 * share).toFixed(2)}%`;
const numberTick = (value) => (+value.toPrecision(6)).toLocaleString("en", { maximumFractionDigits: 6 });

// Lines from left to right. `series` is [{ colour, points }], and each point also has an `x`.
// `ticks` and `rules` are [{ x, label }]; a point with `broken` is not joined to the one before it.
function drawLines(holder, { series, ticks, rules = [], format = percentTick, zero = true, height = 220, title }) {
  const all = series.flatMap(({ points }) => points);
  const axis = valueAxis(all, zero, 4);
  const [svg, width] = newChart(holder, height, title);
  const left = 12 + 7 * Math.max(...axis.ticks.map((tick) => format(tick).length));
  const bottom = height - 24;
  const places = [...all, ...ticks].map(({ x }) => x);
  const across = scale(Math.min(...places), Math.max(...places), left + 14, width - 16);
  const up = (value) => scale(axis.least, axis.most, bottom, 8)(axis.clamp(value));

  for (const tick of axis.ticks) {
    addSvg(svg, "line", { class: "grid", x1: left, x2: width, y1: up(tick), y2: up(tick) });
    addSvg(svg, "text", { class: "tick", x: left - 6, y: up(tick) + 4, "text-anchor": "end" }, format(tick));
  }
  let free = 0;
  const room = 7 * Math.max(...ticks.map(({ label }) => label.length));
  for (const { x, label } of ticks) {
    const middle = Math.min(across(x), width - room / 2);
    if (middle - room / 2 < free) continue;
    addSvg(svg, "text", { x: middle, y: height - 6, "text-anchor": "middle" }, label);
    free = middle + room / 2 + 14;
  }
  for (const { x, label = "" } of rules) {
    addSvg(svg, "line", { class: "rule", x1: across(x), x2: across(x), y1: 4, y2: bottom });
    addSvg(svg, "text", { x: across(x) - 4, y: 14, "text-anchor": "end" }, label);
  }

  const path = (points, key) => points.map((point) => `${across(point.x)},${up(point[key] ?? point.value)}`).join(" ");
  const marks = series.flatMap(({ colour, points }) => {
    for (const run of unbrokenRuns(points)) {
      const band = `${path(run, "low")} ${path([...run].reverse(), "high")}`;
      const look = run.length > 1 ? {} : { stroke: colour, "stroke-opacity": 0.4, "stroke-width": 3 };
      addSvg(svg, "polygon", { points: band, fill: colour, "fill-opacity": 0.13, ...look });
      addSvg(svg, "polyline", { points: path(run, "value"), fill: "none", stroke: colour, "stroke-width": 2 });
    }
    return points.map((point) => {
      const [x, y] = [across(point.x), up(point.value)];
      if (point.chosen) svg.prepend(addSvg(svg, "rect", { class: "chosen", x: x - 9, y: 0, width: 18, height: bottom }));
      const size = point.size ?? (points.length > 40 ? 1.5 : 3) + (point.hollow ? 1 : 0);
      return drawPoint(svg, { ...point, size }, x, y, colour, point.value > axis.most && -90);
    });
  });
  followPointer(svg, marks, (dx, dy) => Math.hypot(dx, dy / 5));
}

// A row for each point, with its interval. `reference` is a value to draw a dotted line at.
function drawIntervals(holder, { points, colour, reference, format = percentTick, zero = true, title }) {
  const axis = valueAxis([...points, { value: reference }], zero, 3);
  const step = Math.max(22, Math.min(32, 190 / points.length));
  const bottom = step * points.length + 4;
  const [svg, width] = newChart(holder, bottom + 24, title);
  const labels = points.map(({ label }) => shorten(label, Math.floor(width / 17)));
  // Outside the alphabets of Europe, a character is about twice as wide.
  const left = Math.min(width / 2, 14 + 6.6 * Math.max(...labels.map((label) => label.replace(/[\u1100-\uffff]/g, "..").length)));
  const across = (value) => scale(axis.least, axis.most, left, width - 16)(axis.clamp(value));

  for (const tick of axis.ticks) {
    addSvg(svg, "line", { class: "grid", x1: across(tick), x2: across(tick), y1: 0, y2: bottom });
    addSvg(svg, "text", { class: "tick", x: across(tick), y: bottom + 18, "text-anchor": "middle" }, format(tick));
  }
  if (reference !== undefined) addSvg(svg, "line", { class: "rule", x1: across(reference), x2: across(reference), y1: 0, y2: bottom });
  const marks = points.map((point, row) => {
    const [y, stroke] = [step * (row + 0.5), point.colour ?? colour];
    const [x1, x2] = [point.low, point.high].map((end) => across(end ?? point.value));
    if (point.chosen) svg.prepend(addSvg(svg, "rect", { class: "chosen", x: 0, y: y - 10, width, height: 20 }));
    addSvg(svg, "text", { class: "label", x: left - 10, y: y + 4, "text-anchor": "end" }, labels[row]);
    addSvg(svg, "line", { x1, x2, y1: y, y2: y, stroke, "stroke-opacity": 0.4, "stroke-width": 3 });
    return drawPoint(svg, point, across(point.value), y, stroke, point.value > axis.most && 0);
  });
  followPointer(svg, marks, (dx, dy) => Math.hypot(dx / 50, dy));
}

// A holder that is not on the screen has no width; its chart is scaled to fit when it is.
function newChart(holder, height, title = "Chart") {
  holder.replaceChildren();
  const width = holder.clientWidth || 360;
  return [addSvg(holder, "svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }), width];
}

const scale = (least, most, from, to) => (value) =>
  from + (to - from) * (most > least ? (value - least) / (most - least) : 0.5);

// Hollow points do not set the axis, unless there are no others. Its ticks are round numbers.
function valueAxis(points, zero, steps) {
  const solid = points.some((point) => point.hollow === false) ? points.filter((point) => !point.hollow) : points;
  const values = solid.flatMap(({ value, low, high }) => [value, low, high]).filter(Number.isFinite);
  if (zero || !values.length) values.push(0);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = 0.04 * (high - low) || 0.01;
  const [least, most] = [zero && low === 0 ? 0 : low - margin, high + margin];
  const rough = (most - least) / (steps + 1);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough);
  const first = Math.ceil(least / step);
  const ticks = Array.from({ length: Math.floor(most / step) - first + 1 }, (_, index) => (first + index) * step);
  return { least, most, ticks, clamp: (value) => Math.min(Math.max(value, least), most) };
}

function unbrokenRuns(points) {
  const runs = [[]];
  for (const point of points) {
    if (point.broken) runs.push([]);
    if (!point.hollow) runs.at(-1).push(point);
  }
  return runs.filter((run) => run.length);
}

// A point that is off the axis is an arrowhead, turned by `angle`.
function drawPoint(svg, point, x, y, colour, angle) {
  const look = { class: "point", fill: point.hollow ? "#fff" : colour, stroke: colour, "aria-label": point.tip ?? "" };
  if (angle === false) addSvg(svg, "circle", { ...look, cx: x, cy: y, r: point.size ?? 4 });
  else addSvg(svg, "path", { ...look, d: "M4,0 L-4,-5 L-4,5 Z", transform: `translate(${x} ${y}) rotate(${angle})` });
  if (point.ring) addSvg(svg, "circle", { class: "ring", cx: x, cy: y, r: 9, fill: "none", stroke: colour, "stroke-width": 2 });
  return { ...point, x, y };
}

const chartTip = document.body.appendChild(element("div", { className: "tip", hidden: true, dir: "auto" }));
addEventListener("scroll", () => (chartTip.hidden = true));

function followPointer(svg, marks, distance) {
  const nearest = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distances = marks.map((mark) => distance(mark.x - x, mark.y - y));
    return marks[distances.indexOf(Math.min(...distances, 40))];
  };
  svg.onpointermove = (event) => {
    const mark = nearest(event);
    svg.classList.toggle("pointing", Boolean(mark?.open));
    chartTip.hidden = !mark?.tip;
    chartTip.textContent = mark?.tip ?? "";
    chartTip.style.left = `${Math.max(4, Math.min(event.clientX + 14, innerWidth - chartTip.offsetWidth - 20))}px`;
    chartTip.style.top = `${event.clientY - chartTip.offsetHeight - 10}px`;
  };
  svg.onpointerleave = () => (chartTip.hidden = true);
  svg.onclick = (event) => {
    const mark = nearest(event);
    if (mark?.open) chartTip.hidden = true;
    mark?.open?.();
  };
}
