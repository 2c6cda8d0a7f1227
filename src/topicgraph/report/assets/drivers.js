// The topics by size and effect. Better is always up, so what to fix lies low and to the right.
const [RED, GREEN, GREY] = ["#b42318", "#0c6b55", "#667085"];
const MOST_NAMES = 14;
const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(own.digits)}`;

function tipOf({ topic, side, size, value, range }) {
  const who = `${count(size)} ${{ complaint: "complain", praise: "praise it" }[side] ?? "mention it"}`;
  const figure = range ? `Effect ${signed(value)} (${range.map(signed).join(" to ")})` : `Tone ${signed(value)}`;
  return `${topics[topic].id} ${topics[topic].name}\n${who}\n${figure}`;
}

// Each name takes the first free place around its dot, and is left out if there is none.
function nameDots(svg, marks, bounds) {
  const taken = marks.map(({ x, y, size }) => [x - size, y - size, x + size, y + size]);
  const isFree = ([x1, y1, x2, y2]) =>
    x1 >= bounds[0] && y1 >= bounds[1] && x2 <= bounds[2] && y2 <= bounds[3] &&
    taken.every(([left, top, right, bottom]) => x2 <= left || x1 >= right || y2 <= top || y1 >= bottom);
  for (const { x, y, size, topic } of marks.filter((mark) => !mark.hollow).slice(0, MOST_NAMES)) {
    const label = addSvg(svg, "text", { class: "name" }, shorten(topics[topic].name, 20));
    const [width, gap] = [label.getComputedTextLength(), size + 2];
    const corners = [[gap, -7], [-gap - width, -7], ...[0.5, 0.1, 0.9].flatMap((part) => [[-part * width, gap], [-part * width, -gap - 14]])];
    const box = corners.map(([dx, dy]) => [x + dx, y + dy, x + dx + width, y + dy + 14]).find(isFree);
    if (box) {
      taken.push(box);
      label.setAttribute("transform", `translate(${box[0]} ${box[1] + 11})`);
    } else label.remove();
  }
}

function drawDrivers(holder) {
  const [height, top, left] = [310, 22, 40];
  const bottom = height - 38;
  const points = own.points.map((point) => ({ ...point, hollow: Boolean(point.range) && point.range[0] * point.range[1] <= 0 }));
  const [svg, width] = newChart(holder, height, "The topics by size and effect");
  const effects = valueAxis([...points, { value: 0, hollow: points.every((point) => point.hollow) }], false, 5);
  const shares = valueAxis(points.map(({ size }) => ({ value: size / data.total })), true, 4);
  const across = scale(shares.least, shares.most, left, width - 8);
  const ends = own.better > 0 ? [bottom - 6, top + 6] : [top + 6, bottom - 6];
  const up = (value) => scale(effects.least, effects.most, ...ends)(effects.clamp(value));

  for (const tick of effects.ticks) {
    addSvg(svg, "line", { class: tick ? "grid" : "rule", x1: left, x2: width, y1: up(tick), y2: up(tick) });
    addSvg(svg, "text", { x: left - 6, y: up(tick) + 4, "text-anchor": "end" }, numberTick(tick).replace("-", "−"));
  }
  for (const tick of shares.ticks) addSvg(svg, "text", { x: across(tick), y: bottom + 16, "text-anchor": "middle" }, percentTick(tick));
  addSvg(svg, "text", { x: 0, y: 12 }, points[0].range ? "↑ Better score, in points" : "↑ More praise");
  addSvg(svg, "text", { x: width, y: height - 3, "text-anchor": "end" }, "Share of the texts →");

  // The first points matter most, so they are drawn last.
  const marks = points.reverse().map((point) => {
    const colour = { complaint: RED, praise: GREEN }[point.side] ?? (point.hollow ? GREY : own.better * point.value < 0 ? RED : GREEN);
    const [x, y] = [across(point.size / data.total), up(point.value)];
    const open = () => visit({ open: topics[point.topic].key, view: "" });
    const beyond = effects.clamp(point.value) !== point.value && (y < height / 2 ? -90 : 90);
    const mark = drawPoint(svg, { ...point, size: point.rank ? 8 : 3.5, tip: tipOf(point), open }, x, y, colour, beyond);
    if (point.rank) addSvg(svg, "text", { class: "rank", x, y: y + 4, "text-anchor": "middle" }, String(point.rank));
    return mark;
  });
  nameDots(svg, marks.reverse(), [left, top - 6, width, bottom + 4]);
  followPointer(svg, marks, Math.hypot);
}

byId("driver-chart").parentNode.hidden = !own.points.length;
if (own.points.length) hooks.layOut.push(() => drawDrivers(byId("driver-chart")));
