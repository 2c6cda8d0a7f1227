// Paper gets the whole report, whatever is on the screen: no filter, and every topic's charts.
let onScreen;

hooks.print.push((entry, holder) => {
  const figure = (title) => holder.appendChild(element("figure", {}, element("h3", {}, title), element("div", {}))).lastChild;
  if (data.periods) drawPeriods(figure("Share over time, with 95% interval"), entry, 150);
  if (data.groups) drawGroups(figure("Share by group, with 95% interval"), entry);
});

addEventListener("beforeprint", () => {
  if (onScreen) return;
  onScreen = state;
  state = { ...state, ...NO_FILTER, view: "", zoom: "" };
  render();
  map.draw();
  for (const topic of topics) {
    const holder = element("div", { className: "printed" });
    for (const hook of hooks.print) hook(topic, holder);
    byId(topic.key).append(holder);
  }
});

addEventListener("afterprint", () => {
  for (const holder of document.querySelectorAll(".printed")) holder.remove();
  state = onScreen ?? state;
  onScreen = undefined;
  render();
});
