// The map of the documents: dots on a canvas, under names that are ordinary links.
const MAX_ZOOM = 24;

class DocumentMap {
  // `describe(point)` gives a dot's colour, heading and text; `onZoom` gets each new view, and
  // `onOpen`, if dots can be opened, the one that was chosen.
  constructor(frame, given, { describe, onZoom, onOpen }) {
    Object.assign(this, { frame, given, describe, onZoom, onOpen });
    this.canvas = frame.querySelector("canvas");
    this.tip = frame.querySelector(".tip");
    this.names = [...frame.querySelectorAll(".place")];
    this.listen();
    // Drawing thousands of dots is most of the page's start, so it waits until they can be seen.
    new IntersectionObserver((changes) => {
      this.isNear = changes.at(-1).isIntersecting;
      if (this.isNear) this.draw();
    }, { rootMargin: "400px" }).observe(frame);
  }

  // Fits the places to the frame, as shares of its sides. An upright frame has the map on its side.
  layOut() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const turned = (places) => places.map(([x, y]) => (height > width ? [y, x] : [x, y]));
    const [centres, points] = [this.given.centres, this.given.points].map(turned);
    const [across, down] = [0, 1].map((axis) => {
      const shores = centres.flatMap((centre, topic) => [-1, 1].map((side) => centre[axis] + side * this.given.radii[topic]));
      const [least, most] = [Math.min(...shores), Math.max(...shores)];
      return { middle: (least + most) / 2, span: most - least };
    });
    const scale = Math.min((width - 40) / across.span, (height - 30) / down.span);
    const fit = ([x, y]) => [0.5 + (scale * (x - across.middle)) / width, 0.5 + (scale * (y - down.middle)) / height];
    Object.assign(this, { width, height, scale, centres: centres.map(fit), points: points.map(fit) });
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    for (const name of this.names) name.hidden = false;
    this.sizes = this.names.map((name) => [name.offsetWidth, name.offsetHeight]);
  }

  // `zoom` is "factor,x,y", with the middle of the view as shares of the whole map's sides.
  show(zoom, isLit) {
    const [factor, x, y] = zoom.split(",").map(Number);
    this.isLit = isLit;
    this.look(factor || 1, x || 0.5, y || 0.5);
  }

  look(factor, x, y) {
    factor = Math.min(Math.max(factor, 1), MAX_ZOOM);
    const within = (value) => Math.min(Math.max(value, 0.5 / factor), 1 - 0.5 / factor);
    this.view = { factor, x: within(x), y: within(y) };
    this.frame.classList.toggle("zoomed", factor > 1);
    this.tip.hidden = true;
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = requestAnimationFrame(() => this.isNear && this.draw());
  }

  // Zooms about a pixel, and then shifts by some.
  move(by, [left, top] = [this.width / 2, this.height / 2], [right, down] = [0, 0]) {
    const old = this.view;
    const factor = Math.min(Math.max(old.factor * by, 1), MAX_ZOOM);
    const shift = (pixel, moved, side) =>
      (pixel / side - 0.5) * (1 / old.factor - 1 / factor) - moved / side / factor;
    this.look(factor, old.x + shift(left, right, this.width), old.y + shift(top, down, this.height));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(), 120);
  }

  settle() {
    if (!this.timer) return;
    this.timer = clearTimeout(this.timer);
    const { factor, x, y } = this.view;
    this.onZoom(factor > 1 ? [factor, x, y].map((value) => +value.toFixed(4)).join() : "");
  }

  pixel([x, y]) {
    const { view, width, height } = this;
    return [((x - view.x) * view.factor + 0.5) * width, ((y - view.y) * view.factor + 0.5) * height];
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    const disc = (x, y, radius, colour, opacity) => {
      Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const { dataset: { topic }, style } of this.names) {
      const radius = this.given.radii[topic] * this.scale * this.view.factor;
      disc(...this.pixel(this.centres[topic]), radius, style.getPropertyValue("--topic"), 0.08);
    }
    const room = Math.sqrt((this.width * this.height) / this.points.length);
    const radius = Math.min(Math.max(0.2 * room, 1) * this.view.factor ** 0.55, 6);
    this.points.forEach((point, index) => {
      const [x, y] = this.pixel(point);
      if (x < 0 || y < 0 || x > this.width || y > this.height) return;
      const lit = this.isLit?.(index);
      const opacity = lit === undefined ? 0.6 : lit ? 0.95 : 0.08;
      disc(x, y, lit ? radius + 1 : radius, this.describe(index).colour, opacity);
    });
    this.placeNames();
  }

  // The largest topics come first, and a name that would cover another waits for a closer view.
  // A name stays in the frame for as long as any of its island does.
  placeNames() {
    const placed = [];
    this.names.forEach((name, index) => {
      const [width, height] = this.sizes[index];
      const [left, top] = this.pixel(this.centres[name.dataset.topic]);
      const radius = this.given.radii[name.dataset.topic] * this.scale * this.view.factor;
      const within = (value, size, side) => Math.min(Math.max(value, size / 2), side - size / 2);
      const [x, y] = [within(left, width, this.width), within(top, height, this.height)];
      const beyond = Math.hypot(left - within(left, 0, this.width), top - within(top, 0, this.height));
      const covers = (other) =>
        2 * Math.abs(other.x - x) < other.width + width && 2 * Math.abs(other.y - y) < other.height + height;
      name.hidden = beyond > radius || placed.some(covers);
      if (!name.hidden) placed.push({ x, y, width, height });
      name.style.left = `${(100 * x) / this.width}%`;
      name.style.top = `${(100 * y) / this.height}%`;
    });
  }

  // Shows the document nearest to a pixel, if one is near, and returns its dot.
  point([x, y]) {
    const distances = this.points.map((point, index) => {
      const [left, top] = this.pixel(point);
      return this.isLit?.(index) === false ? Infinity : Math.hypot(left - x, top - y);
    });
    const least = distances.reduce((a, b) => Math.min(a, b), 12);
    const { tip } = this;
    tip.hidden = least === 12;
    this.canvas.classList.toggle("pointing", !tip.hidden && Boolean(this.onOpen));
    if (tip.hidden) return;
    const { colour, heading, text } = this.describe(distances.indexOf(least));
    tip.firstChild.textContent = heading;
    tip.lastChild.textContent = shorten(text, 280);
    const left = Math.max(4, Math.min(x + 14, this.width - tip.offsetWidth - 4));
    const top = y > this.height / 2 ? y - tip.offsetHeight - 14 : y + 14;
    tip.style = `--topic: ${colour}; left: ${left}px; top: ${top}px`;
    return distances.indexOf(least);
  }

  listen() {
    const { frame, canvas } = this;
    const pixelOf = ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    for (const button of frame.querySelectorAll("button")) {
      button.onclick = () => this.move(Number(button.dataset.zoom));
    }

    // The wheel alone scrolls the page. A touchpad's pinch arrives as a wheel with Ctrl.
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.move(Math.exp(-Math.min(Math.max(event.deltaY, -50), 50) / 100), pixelOf(event));
    }, { passive: false });

    // One finger drags, and a second one pinches.
    const fingers = new Map();
    let press, tapped;
    canvas.onpointerdown = (event) => {
      press = { at: pixelOf(event), byFinger: event.pointerType === "touch" };
      canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, pixelOf(event));
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const [from, to] = [fingers.get(event.pointerId), pixelOf(event)];
      if (!from) return this.point(to);
      fingers.set(event.pointerId, to);
      const other = [...fingers.values()].find((finger) => finger !== to);
      const reach = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
      if (other) this.move(reach(to) / reach(from), other);
      else this.move(1, to, [to[0] - from[0], to[1] - from[1]]);
    };
    // A finger cannot hover, so its first tap shows the document and its second opens it.
    canvas.onclick = (event) => {
      const [x, y] = pixelOf(event);
      if (Math.hypot(x - press.at[0], y - press.at[1]) > 5) return;
      const dot = this.point([x, y]);
      if (dot !== undefined && (!press.byFinger || dot === tapped)) this.onOpen?.(dot);
      tapped = dot;
    };
    canvas.onpointerleave = () => (this.tip.hidden = true);
  }
}
