// Places boxes of a given width and height near their positions in the unit square, inside a
// frame, and pushes overlapping ones apart. Returns whether that succeeded. This is done here
// and not in Python because only the browser knows how wide a label is.
function spread(boxes, positions, width, height) {
  const margin = 10;
  const tall = height > width;
  const place = (fraction, size, room) => margin + size / 2 + fraction * (room - size - 2 * margin);
  const clamp = (value, size, room) =>
    Math.min(Math.max(value, place(0, size, room)), place(1, size, room));
  // A handful of boxes would look lost in the corners.
  const inset = (fraction) => 0.5 + (fraction - 0.5) * Math.min(0.96, 0.35 + boxes.length / 20);

  boxes.forEach((box, index) => {
    const [long, short] = positions[index].map(inset);
    box.x = place(tall ? short : long, box.width, width);
    box.y = place(tall ? long : short, box.height, height);
  });
  for (let round = 0; round < 300; round++) {
    let moved = false;
    boxes.forEach((a, index) => {
      // Boxes jammed against the frame get free by trying the other way now and then.
      for (const b of boxes.slice(index + 1)) moved = separate(a, b, round % 20 === 19) || moved;
    });
    for (const box of boxes) {
      box.x = clamp(box.x, box.width, width);
      box.y = clamp(box.y, box.height, height);
    }
    if (!moved) return true;
  }
  return false;
}

function separate(a, b, longWay) {
  const gap = 8;
  const overlap = {
    x: (a.width + b.width) / 2 + gap - Math.abs(a.x - b.x),
    y: (a.height + b.height) / 2 + gap - Math.abs(a.y - b.y),
  };
  if (overlap.x < 1 || overlap.y < 1) return false;
  const axis = overlap.x < overlap.y !== longWay ? "x" : "y";
  const push = (overlap[axis] / 2) * (a[axis] < b[axis] ? -1 : 1);
  a[axis] += push;
  b[axis] -= push;
  return true;
}
