// The review form's keys and draft, and ticking a whole list. Each page works without them.
"use strict";

const review = document.getElementById("review");

function isTyping(target) {
  return target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
}

if (review) {
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isElsewhere = target.form && target.form !== review;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (isElsewhere) target.form.requestSubmit();
      else review.requestSubmit(review.elements.next);
    } else if (isTyping(target)) {
      if (key === "Escape") target.blur();
    } else if (!(event.ctrlKey || event.metaKey || event.altKey)) {
      const { is_verified, feedback, note, score } = review.elements;
      const named = { v: is_verified, f: feedback, n: note };
      const control = named[key] ?? [...score].find((option) => option.dataset.key === key);
      if (!control) return;
      event.preventDefault();
      control.focus();
      control.click();
    }
  });

  const draft = document.getElementById("draft");
  review.addEventListener("input", () => (draft.textContent = "Saving…"));
  draft.addEventListener("htmx:afterRequest", (event) => {
    if (!event.detail.successful || !draft.textContent) draft.textContent = "Draft not saved.";
  });
}

// <input type="checkbox" data-tick="name"> ticks every box of that name in its form.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.tick) return;
  for (const box of target.form.querySelectorAll(`[name=${target.dataset.tick}]`)) {
    box.checked = target.checked;
  }
});
