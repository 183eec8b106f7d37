// Small comforts for every page. Each page works without them.
"use strict";

// <button data-confirm="Question?"> asks before it acts.
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-confirm]");
  if (button && !confirm(button.dataset.confirm)) event.preventDefault();
});

// <button data-copy="id"> copies that element's text.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
});

// What scrolls needs a stop for the Tab key, so that the arrow keys can move it.
function markScrollers() {
  const boxes = [...document.querySelectorAll(".table, .prose, .math.display, .sticky")];
  const overflows = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
  for (const box of boxes.filter(overflows)) box.tabIndex = 0;
}
for (const change of ["load", "resize", "htmx:afterSettle"]) addEventListener(change, markScrollers);
addEventListener("toggle", markScrollers, true);
document.fonts.addEventListener("loadingdone", markScrollers);
