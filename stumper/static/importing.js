// Refuses a file that is too large before any of it is sent.
"use strict";

document.addEventListener("change", ({ target: input }) => {
  if (!input.dataset.maxBytes) return;
  const isTooLarge = input.files[0]?.size > Number(input.dataset.maxBytes);
  input.setCustomValidity(isTooLarge ? input.dataset.tooLarge : "");
  if (isTooLarge) input.reportValidity();
});
