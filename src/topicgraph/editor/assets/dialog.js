// The dialog of every edit: some fields, what they would do, and a button that does it.
const dialog = byId("dialog");
const form = dialog.querySelector("form");
let editing;

// `step()` reads the fields. While they make no step yet, it gives a sentence that says so.
// An edit that moves nothing may be `quick`: Enter then makes it without a look at the preview.
function openDialog({ title, verb, fields = [], step, quick = false }) {
  editing = { step, quick };
  byId("dialog-title").textContent = title;
  byId("confirm").textContent = verb;
  byId("fields").replaceChildren(...fields);
  byId("preview").replaceChildren();
  dialog.showModal();
  const first = form.querySelector("input:checked") ?? form.querySelector("input") ?? byId("cancel");
  first.focus();
  if (first.type === "text") first.select();
  refresh(0);
}

function refresh(delay) {
  const own = editing;
  const step = own.step();
  const isStep = typeof step !== "string";
  clearTimeout(own.timer);
  Object.assign(own, { asked: step, ready: isStep && own.quick });
  byId("confirm").ariaDisabled = String(!own.ready);
  byId("preview").ariaBusy = String(isStep);
  if (!isStep) return byId("preview").replaceChildren(element("p", { className: "note" }, step));
  if (!byId("preview").querySelector(".moves")) byId("preview").replaceChildren(element("p", { className: "note" }, "Working out what would move…"));
  own.timer = setTimeout(async () => {
    const answer = await ask("preview", { step }).catch((error) => error);
    if (editing !== own || own.asked !== step) return;
    if (answer instanceof Error) return showRefusal(answer);
    own.ready = answer.topics.length > 0;
    byId("preview").replaceChildren(...previewNodes(answer));
    byId("preview").ariaBusy = null;
    byId("confirm").ariaDisabled = String(!own.ready);
  }, delay);
}

function showRefusal({ message }) {
  editing.ready = false;
  byId("confirm").ariaDisabled = "true";
  byId("preview").ariaBusy = null;
  byId("preview").replaceChildren(element("p", { className: "finding grave", role: "alert", dir: "auto" }, message));
}

form.addEventListener("input", ({ target }) => target.type === "search" || refresh(["text", "number"].includes(target.type) ? 250 : 0));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!editing.ready) return;
  clearTimeout(editing.timer);
  change("make", editing.asked).catch(showRefusal);
});
byId("cancel").onclick = () => dialog.close();
dialog.addEventListener("close", () => clearTimeout(editing.timer));
