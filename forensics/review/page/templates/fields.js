// What is typed and chosen: it outlasts Back, a reload and a refusal, and the page shows what it would save.
const form = byId("question");
const typed = all("input:not([type])");
const draftKey = (id, name) => `${id} ${name}`;

function restoreDrafts() {
  const sent = sessionStorage.getItem("sent");
  sessionStorage.removeItem("sent");
  if (sent && !document.querySelector("[role=alert]")) JSON.parse(sent).forEach((key) => sessionStorage.removeItem(key));
  for (const field of typed) field.value = sessionStorage.getItem(draftKey(form.question.value, field.name)) ?? field.value;
}

function showTypedNumber() {
  const field = form.number;
  const number = field?.value.trim();
  if (field) form.querySelector("[value=number] span").textContent = number === field.dataset.reading ? "Yes" : `Save ${number}`;
}

// Shows the frame, or the run, whose radio button is checked.
function showChosen() {
  for (const part of all("[data-for]")) {
    const wasHidden = part.hidden;
    part.hidden = part.dataset.value !== (form.querySelector(`[name=${part.dataset.for}]:checked`)?.value ?? "");
    if (wasHidden && !part.hidden) scrollToMarks(part);
  }
  // No capture is paired with a run that is not on show.
  const pair = form.querySelector("button[value=run]");
  if (pair) pair.disabled = !form.querySelector("[data-for=run]:not([hidden], [data-value=''])");
}

function scrollToMarks(part) {
  for (const pane of part.querySelectorAll(".transcript")) {
    const mark = pane.querySelector("mark.differs") ?? pane.querySelector("p:not(.prompt) mark");
    if (mark) pane.scrollTop = mark.offsetTop - pane.clientHeight / 3;
  }
}

async function chooseAnotherRun({ target }) {
  const run = target.value;
  Object.assign(byId("other"), { value: run, checked: true });
  const isThere = () => form.querySelector(`[data-for=run][data-value="${run}"]`);
  if (isThere()) return;
  const response = await fetch(`${target.dataset.address}?run=${run}`).catch(() => null);
  const panes = response?.ok && (await response.text());
  if (!panes) byId("status").textContent = "That run cannot be shown. Reload the page.";
  else if (!isThere()) byId("beside").insertAdjacentHTML("beforeend", panes);
  showChosen();
}

restoreDrafts();
if (form) {
  showTypedNumber();
  showChosen();
  scrollToMarks(form);
  byId("others")?.addEventListener("change", chooseAnotherRun);
  form.addEventListener("change", showChosen);
  form.addEventListener("input", ({ target }) => {
    if (typed.includes(target)) sessionStorage.setItem(draftKey(form.question.value, target.name), target.value);
    showTypedNumber();
  });
  form.addEventListener("submit", (event) => {
    // Every button saves the note. Only an answer settles the number.
    const names = "anyPlace" in event.submitter.dataset ? ["note"] : ["note", "number"];
    const keys = names.map((name) => draftKey(form.question.value, name));
    if (isReady && !event.defaultPrevented) sessionStorage.setItem("sent", JSON.stringify(keys));
  });
}
