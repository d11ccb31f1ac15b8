// Keys press the page's own controls, so everything here also works with a mouse.
const SLOW_MILLISECONDS = 700;
const dialog = document.querySelector("dialog");
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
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
  // Enter in any input would press the form's first button.
  if (key === "enter" && event.target.matches("input")) event.preventDefault();
  if (field) {
    if (key !== "enter" && key !== "escape") return;
    event.preventDefault();
    field.blur();
    if (key === "enter" && field.dataset.enter && !event.repeat) document.querySelector(field.dataset.enter)?.click();
    return;
  }
  if (key.startsWith("arrow") && event.target.matches("[type=radio]")) return;
  const control = all("[data-key]").find((each) => each.dataset.key === key && !!each.closest("dialog") === !!dialog?.open);
  if (!control) return;
  event.preventDefault();
  if (isReady && !event.repeat) press(control);
});

// The second click of a double click may land on the next question.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button:not([type=button])")) event.preventDefault();
});

// The other scripts listen on the form, so they have had their say by now.
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !isReady) return event.preventDefault();
  isReady = false;
  delete document.body.dataset.ready;
  setTimeout(() => (byId("waiting").hidden = false), SLOW_MILLISECONDS);
});

byId("enlarge")?.addEventListener("click", () => {
  dialog.showModal();
  dialog.querySelector("rect.asked")?.scrollIntoView({ block: "center", inline: "center" });
});
byId("shrink")?.addEventListener("click", () => dialog.close());

addEventListener("pageshow", (event) => {
  // After Back, a page from the browser's memory would not show the answer that was given on it.
  if (event.persisted) return location.reload();
  isReady = true;
  document.body.dataset.ready = "";
  // The server keeps what it has drawn, so the next questions come up at once.
  const ahead = all("[data-ahead]").map((each) => each.dataset.ahead);
  const fetchNext = () => ahead.length && Object.assign(new Image(), { src: ahead.shift(), onload: fetchNext });
  fetchNext();
});
