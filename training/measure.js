// Gives each drawn character with its ink's box, and each upright border. All in CSS pixels.
async () => {
  document.body.offsetHeight;
  await document.fonts.ready;
  const canvas = document.createElement("canvas").getContext("2d");
  const segmenter = new Intl.Segmenter(), range = document.createRange(), glyphs = [], borders = [];
  document.querySelectorAll("section").forEach((section, block) => {
    const walker = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const style = getComputedStyle(node.parentElement), label = node.parentElement.dataset.label;
      const size = parseFloat(style.fontSize);
      canvas.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
      const traits = [
        +style.getPropertyValue("--monospace"), +style.getPropertyValue("--struck"), +(style.fontWeight > 550),
      ];
      const parts = label ? [{ segment: node.data, index: 0 }] : segmenter.segment(node.data);
      for (const { segment, index } of parts) {
        range.setStart(node, index);
        range.setEnd(node, index + segment.length);
        const box = [...range.getClientRects()].findLast((box) => box.width > 0.5);
        if (!box) continue;
        const ink = canvas.measureText(segment), baseline = box.top + ink.fontBoundingBoxAscent;
        glyphs.push([
          label ?? segment, block, box.left, box.right, baseline - ink.actualBoundingBoxAscent,
          baseline + ink.actualBoundingBoxDescent, baseline, size, ...traits,
        ]);
      }
    }
  });
  for (const element of document.querySelectorAll("td, div")) {
    const box = element.getBoundingClientRect();
    if (parseFloat(getComputedStyle(element).borderLeftWidth) > 0)
      borders.push([box.left, box.top, box.bottom], [box.right, box.top, box.bottom]);
  }
  return JSON.stringify({ glyphs, borders, height: document.body.getBoundingClientRect().bottom });
}
