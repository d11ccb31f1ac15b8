// One answer can go to several places. Each is ticked once it has been in view, from its top to its bottom.
const SCROLL_REST_MILLISECONDS = 150;
const boxes = all("[name=id][type=checkbox]");
const unseen = new Map(boxes.map((box) => [box, new Set(["top", "bottom"])]));

function tickPlacesInView() {
  const floor = document.querySelector(".answers").getBoundingClientRect().top;
  for (const [box, edges] of dialog.open ? [] : unseen) {
    const rectangle = box.closest(".place").querySelector(".sides").getBoundingClientRect();
    for (const edge of edges) if (rectangle[edge] >= 0 && rectangle[edge] <= floor + 1) edges.delete(edge);
    if (!edges.size) box.checked = unseen.delete(box);
  }
  const ticked = boxes.filter((box) => box.checked).length;
  const advice = unseen.size ? " Scroll to see more." : "";
  byId("ticked").textContent = `The answer goes to ${ticked} of ${boxes.length} places.${advice}`;
}

if (boxes.length) {
  let timer;
  // What only flew by was not seen.
  for (const name of ["scroll", "resize"]) {
    addEventListener(name, () => {
      clearTimeout(timer);
      timer = setTimeout(tickPlacesInView, SCROLL_REST_MILLISECONDS);
    });
  }
  addEventListener("pageshow", tickPlacesInView);
  for (const box of boxes) {
    box.addEventListener("change", () => {
      unseen.delete(box);
      if (box.checked) box.closest(".place").scrollIntoView({ block: "nearest" });
      tickPlacesInView();
    });
  }
  byId("question").addEventListener("submit", (event) => {
    if (!isReady || boxes.some((box) => box.checked)) return;
    // Skip, Undo and the list answer nothing, and a note needs a place to stay.
    if ("anyPlace" in event.submitter.dataset) return void (boxes[0].checked = true);
    event.preventDefault();
    byId("ticked").textContent = "Scroll a place into view, or tick one.";
  });
}
