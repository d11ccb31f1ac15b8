// Where each word of the conversation is now, in CSS pixels. A word that wraps gives a piece a line.
() => {
  const edges = (r) => [r.left, r.top, r.right, r.bottom];
  const range = document.createRange();
  const rects = (node, start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((r) => r.width > 0);
  };
  const pieces = (node, start, end) => {
    if (new Set(rects(node, start, end).map((r) => r.top)).size < 2) return [[start, end]];
    let stop = start + 1;
    while (new Set(rects(node, start, stop + 1).map((r) => r.top)).size < 2) stop++;
    return [[start, stop], ...pieces(node, stop, end)];
  };

  const words = [], blocks = new Map(), offsets = new Map();
  const walker = document.createTreeWalker(document.getElementById("thread"), NodeFilter.SHOW_TEXT);
  let spaced = false;
  for (let node; (node = walker.nextNode()); spaced = /\s$/.test(node.data)) {
    const parent = node.parentElement;
    for (const match of node.data.matchAll(/\S+/g)) {
      const role = parent.closest("[data-role]").dataset.role;
      const part = role === "prose" ? parent.closest("[data-part]")?.dataset.part ?? null : null;
      const block = parent.closest("p, li, td, th, pre, h2, h3, [data-role]");
      if (!blocks.has(block)) blocks.set(block, blocks.size);
      for (const [start, end] of pieces(node, match.index, match.index + match[0].length)) {
        const [rect] = rects(node, start, end);
        if (!rect) continue;
        const clip = parent.closest(".elided");
        const elides = clip && clip.scrollWidth > clip.clientWidth;
        const offset = offsets.get(part) ?? 0;
        offsets.set(part, offset + end - start);
        words.push({
          text: node.data.slice(start, end), box: edges(rect), role, part, offset,
          block: blocks.get(block), spaced: start > 0 || spaced,
          elided: Boolean(elides && rect.right > clip.getBoundingClientRect().right - rect.height),
        });
      }
    }
  }
  const box = (id) => edges(document.getElementById(id).getBoundingClientRect());
  const covers = [...document.querySelectorAll(".cover:not([hidden])")].map((e) => edges(e.getBoundingClientRect()));
  return { words, covers, view: box("view"), thread: box("thread"), panel: box("panel") };
}
