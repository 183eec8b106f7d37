// Images by paste, drag or file. Each goes up with the next autosave, and is then kept by name.

const MAX_BYTES = 20 * 1024 * 1024;
const part = (name, what) => document.querySelector(`[data-image="${name}"] [data-${what}]`);

export function takeImages(form, changed) {
  function take(name, file) {
    const isTooLarge = file.size > MAX_BYTES;
    const transfer = new DataTransfer();
    if (!isTooLarge) transfer.items.add(file);
    form.elements[name].files = transfer.files;
    complain(name, isTooLarge ? "The image is larger than 20 MB." : "");
    changed();
  }

  for (const zone of form.querySelectorAll("[data-takes]")) {
    const name = zone.dataset.takes;
    const receive = (event, { files }) => {
      zone.classList.remove("dropping");
      if (!files.length) return;
      event.preventDefault();
      take(name, files[0]);
    };
    form.elements[name].addEventListener("change", (event) => receive(event, event.target));
    zone.addEventListener("drop", (event) => receive(event, event.dataTransfer));
    // Word processors put a picture of copied text beside the text itself.
    zone.addEventListener("paste", (event) => event.clipboardData.types.includes("text/plain") || receive(event, event.clipboardData));
    zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
    zone.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.add("dropping");
    });
  }
  showDescription(form);
}

// `sent` is the request that `images` answers. Another file may have been chosen since.
export function imagesSaved(form, sent, images) {
  for (const [name, { kept, error }] of Object.entries(images)) {
    const [input, file] = [form.elements[name], sent.get(name)];
    if (!file.name) continue;
    if (input.files[0] === file) input.value = "";
    complain(name, error);
    if (error) continue;
    form.elements[`kept_${name}`].value = kept;
    form.elements[`remove_${name}`].checked = false;
    part(name, "attached").hidden = false;
  }
  showDescription(form);
}

function complain(name, message) {
  Object.assign(part(name, "error"), { textContent: message, hidden: !message });
}

function showDescription({ elements }) {
  document.getElementById("description").hidden = !elements.kept_image.value && !elements.image_description.value;
}
