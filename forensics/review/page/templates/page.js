// Keys press the page's own controls, so everything here also works with a mouse.
const SLOW_MILLISECONDS = 700;
const dialog = document.querySelector("dialog");
const byId = (id) => document.getElementById(id);
// No key answers a question whose pixels have not been drawn yet, or answers it twice.
let isReady = false;

function press(control) {
  if (!control.matches("select, input:not([type])")) return control.click();
  control.focus();
  control.select?.();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = event.key.toLowerCase();
  const field = event.target.closest("select, input:not([type])");
  if (field) {
    if (key !== "enter" && key !== "escape") return;
    event.preventDefault();
    if (key === "enter" && field.dataset.enter) byId(field.dataset.enter).click();
    else field.blur();
    return;
  }
  if (key.startsWith("arrow") && event.target.matches("[type=radio]")) return;
  const controls = [...document.querySelectorAll("[data-key]")];
  const control = controls.find((each) => each.dataset.key === key && !!each.closest("dialog") === !!dialog?.open);
  if (!control) return;
  event.preventDefault();
  if (isReady && !event.repeat) press(control);
});

addEventListener("submit", (event) => {
  const places = [...document.querySelectorAll("[name=id][type=checkbox]")];
  const isForNone = places.length && !places.some((place) => place.checked) && event.submitter.dataset.key !== "u";
  if (isForNone) byId("status").textContent = "Tick at least one place.";
  if (isForNone || !isReady) return event.preventDefault();
  isReady = false;
  delete document.body.dataset.ready;
  setTimeout(() => (byId("waiting").hidden = false), SLOW_MILLISECONDS);
});

byId("enlarge")?.addEventListener("click", () => {
  dialog.showModal();
  dialog.querySelector("rect")?.scrollIntoView({ block: "center", inline: "center" });
});
byId("shrink")?.addEventListener("click", () => dialog.close());

byId("others")?.addEventListener("change", (event) => {
  byId("other").value = event.target.value;
  byId("other").checked = true;
});

function showMarks() {
  for (const pane of document.querySelectorAll(".transcript")) {
    const mark = pane.querySelector("mark");
    if (mark) pane.scrollTop = mark.offsetTop - pane.clientHeight / 3;
  }
}
addEventListener("change", showMarks);

addEventListener("pageshow", () => {
  isReady = true;
  document.body.dataset.ready = "";
  byId("waiting").hidden = true;
  showMarks();
  // The server keeps what it has drawn, so the next questions come up at once.
  const ahead = [...document.querySelectorAll("[data-ahead]")].map((each) => each.dataset.ahead);
  const fetchNext = () => ahead.length && Object.assign(new Image(), { src: ahead.shift(), onload: fetchNext });
  fetchNext();
});
