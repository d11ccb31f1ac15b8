const table = document.getElementById("runs");
const rows = [...table.tBodies[0].rows];
const words = document.getElementById("words");
const verdict = document.getElementById("verdict");
const collator = new Intl.Collator("en", { numeric: true });

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = row.textContent.toLowerCase();
    row.hidden = !wanted.every((word) => text.includes(word)) || !["", row.dataset.verdict].includes(verdict.value);
  }
  document.getElementById("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} runs`;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [row.cells[heading.cellIndex].dataset.key, row]);
  // What was not recorded stays last, whichever the direction.
  keyed.sort(([a], [b]) => !a - !b || sign * collator.compare(a, b));
  table.tBodies[0].append(...keyed.map(([, row]) => row));
}

for (const button of table.tHead.querySelectorAll("button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
words.addEventListener("input", filter);
verdict.addEventListener("input", filter);
document.querySelector(".filters").hidden = false;
filter();
