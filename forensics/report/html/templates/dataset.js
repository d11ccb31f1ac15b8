const table = document.getElementById("runs");
const rows = [...table.tBodies[0].rows];
const form = document.querySelector(".filters");
const collator = new Intl.Collator("en", { numeric: true });

// The rows behind the figure that was clicked, from an address such as #rows=3-7,9.
function linkedRows() {
  if (!location.hash.startsWith("#rows=")) return null;
  const ranges = location.hash.slice(6).split(",").map((range) => range.split("-").map(Number));
  return new Set(ranges.flatMap(([first, last = first]) => rows.slice(first, last + 1)));
}

function filter() {
  const linked = linkedRows();
  const words = form.elements.words.value.toLowerCase().split(/\s+/);
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    const fits = chosen.every((select) => row.cells[select.name].textContent.split("; ").includes(select.value));
    row.hidden = !fits || linked?.has(row) === false || !words.every((word) => text.includes(word));
  }
  const count = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").value = `${count} of ${rows.length} runs${linked ? ", behind the figure that you chose." : ""}`;
  document.getElementById("show-all").hidden = !linked;
}

function follow() {
  if (linkedRows()) form.reset();
  filter();
  if (linkedRows()) document.getElementById("all").scrollIntoView();
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].dataset.key ?? row.cells[heading.cellIndex].textContent, row]);
  // What was not recorded stays last, whichever the direction.
  keyed.sort(([a], [b]) => !a - !b || sign * collator.compare(a, b));
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

async function copy(button) {
  let lines = button.dataset.markdown.split("\n");
  if (button.parentElement.contains(table)) {
    const places = new Map(rows.map((row, at) => [row, at + 2]));
    const shown = [...table.tBodies[0].rows].filter((row) => !row.hidden);
    lines = [lines[0], lines[1], ...shown.map((row) => lines[places.get(row)])];
  }
  const copied = navigator.clipboard?.writeText(lines.join("\n") + "\n") ?? Promise.reject();
  button.textContent = await copied.then(() => "Copied", () => "The browser refused. Use the Markdown file.");
  setTimeout(() => (button.textContent = "Copy Markdown"), 2500);
}

for (const button of table.tHead.querySelectorAll("[role=button]")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
  button.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      button.click();
    }
  });
}
for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", () => copy(button));
  button.hidden = false;
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
addEventListener("hashchange", follow);
// A second click on one figure changes no address.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link && (link.getAttribute("href") ?? link.getAttribute("xlink:href")) === location.hash) follow();
});
// After Back, the browser refills the form only once the page is shown.
addEventListener("pageshow", () => setTimeout(filter));
follow();

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const each of folded) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of folded) each.open = false;
});
