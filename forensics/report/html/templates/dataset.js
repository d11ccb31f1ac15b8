const table = document.getElementById("runs");
const rows = [...table.tBodies[0].rows];
const form = document.querySelector(".filters");
const betweenValues = new RegExp(table.dataset.betweenValues);
const collator = new Intl.Collator("en", { numeric: true });

// The rows behind the figure that was clicked, from an address such as #rows=3-7,9.
function linkedRows() {
  if (!location.hash.startsWith("#rows=")) return null;
  const ranges = location.hash.slice(6).split(",").map((range) => range.split("-").map(Number));
  return new Set(ranges.flatMap(([first, last = first]) => rows.slice(first, last + 1)));
}

// Without the caution that may follow it. Failures and flags can have several values.
const valuesOf = (cell) => (cell.firstChild?.textContent.trim() ?? "").split(betweenValues);

// A row's values, and the heading of each column in which it says yes.
const terms = new Map(rows.map((row) => {
  const own = [...row.cells].flatMap((cell) => {
    const values = valuesOf(cell);
    const saysYes = values[0] === "yes" || (cell.dataset.label === "Cache miss" && values[0] === "claimed");
    return [...values, saysYes ? cell.dataset.label : "", cell.querySelector(".caution")?.textContent ?? ""];
  });
  return [row, own.map((term) => term.toLowerCase())];
}));
const knownTerms = new Set([...terms.values()].flat());

// What is a whole value must match one, so GPT-5.4 does not find GPT-5.4-Mini. Any other word may be a part.
function searchFor(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = words.length && knownTerms.has(words.join(" ")) ? [words.join(" ")] : words;
  return (row) => wanted.every((word) => terms.get(row).some((term) => (knownTerms.has(word) ? term === word : term.includes(word))));
}

function filter() {
  const linked = linkedRows();
  const isFound = searchFor(form.elements.words.value);
  // An option's value begins with "=", so that an empty cell can be asked for too.
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const row of rows) {
    const fits = chosen.every((select) => valuesOf(row.cells[select.name]).includes(select.value.slice(1)));
    row.hidden = !fits || linked?.has(row) === false || !isFound(row);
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

for (const button of table.tHead.querySelectorAll("[role=button]")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
  button.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      button.click();
    }
  });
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
