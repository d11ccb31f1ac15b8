// What every page does: each table can be copied as Markdown, and print shows what is folded.

// As the table stands on the page, so a filter or a new order is copied too.
function markdownOf(table) {
  const escaped = (cell) => cell.textContent.trim().replace(/\s+/g, " ").replace(MARKUP, "\\$&");
  const [headings, ...lines] = [...table.rows].filter((row) => !row.hidden).map((row) => [...row.cells]);
  const rule = headings.map((cell) => (cell.classList.contains("number") ? "--:" : "---"));
  const rows = [headings.map(escaped), rule, ...lines.map((cells) => cells.map(escaped))];
  return rows.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

for (const table of document.querySelectorAll("table")) {
  const label = "Copy Markdown";
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: label });
  button.addEventListener("click", async () => {
    const copied = navigator.clipboard?.writeText(markdownOf(table)) ?? Promise.reject();
    button.textContent = await copied.then(() => "Copied", () => "The browser refused to copy");
    setTimeout(() => (button.textContent = label), 2500);
  });
  table.after(button);
}

// A browser may announce one print twice.
const unfolded = new Set();
addEventListener("beforeprint", () => {
  for (const each of document.querySelectorAll("details:not([open])")) unfolded.add(each);
  for (const each of unfolded) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of unfolded) each.open = false;
  unfolded.clear();
});
