// Rows for the choices, in place of the text area that still carries them to the server.

const MAX_CHOICES = 26;
const letter = (index) => String.fromCharCode(65 + index);

export function editChoices(form, changed) {
  const { choices, answer, alternatives, tolerance } = form.elements;
  const list = Object.assign(document.createElement("ol"), { className: "choice-rows" });
  const adder = Object.assign(document.createElement("button"), { type: "button", className: "link" });
  const rows = () => [...list.children];
  const textOf = (row) => row.querySelector("textarea");
  const markOf = (row) => row.querySelector("input");

  function add(text = "", after = list.lastElementChild) {
    const row = document.getElementById("choice").content.firstElementChild.cloneNode(true);
    textOf(row).value = text;
    after ? after.after(row) : list.append(row);
    return row;
  }

  function label() {
    rows().forEach((row, index) => {
      const name = `choice ${letter(index)}`;
      row.querySelector("strong").textContent = letter(index);
      textOf(row).ariaLabel = `Choice ${letter(index)}`;
      markOf(row).ariaLabel = `The right answer is ${name}`;
      const [up, down, out] = row.querySelectorAll("button");
      [up.ariaLabel, down.ariaLabel, out.ariaLabel] = [`Move ${name} up`, `Move ${name} down`, `Remove ${name}`];
    });
    const count = rows().length;
    adder.textContent = count ? "Add a choice" : "Make it multiple choice";
    adder.hidden = count >= MAX_CHOICES;
    document.getElementById("id_choices_helptext").textContent = count ? "Mark the right one. Five or more are best." : "";
    // What is typed there, or wrong there, stays in sight.
    const exact = document.getElementById("exact");
    exact.hidden = count && !alternatives.value && !tolerance.value && !exact.querySelector(".error");
  }

  function write() {
    const filled = rows().filter((row) => textOf(row).value.trim());
    const right = filled.findIndex((row) => markOf(row).checked);
    choices.value = filled.map((row) => textOf(row).value.trim().replaceAll("\n", "\n    ")).join("\n");
    answer.value = right < 0 ? "" : letter(right);
    label();
    changed();
  }

  adder.addEventListener("click", () => {
    if (!rows().length && answer.value.trim()) markOf(add(answer.value)).checked = true;
    textOf(add()).focus();
    write();
  });
  list.addEventListener("input", write);
  list.addEventListener("click", ({ target }) => {
    const [row, move] = [target.closest("li"), target.dataset.move];
    if (move === "up") row.previousElementSibling?.before(row);
    if (move === "down") row.nextElementSibling?.after(row);
    if (move === "out") row.remove();
    if (!move) return;
    (move === "out" ? adder : target).focus();
    write();
  });
  // A pasted list, such as "A. one" and "B. two" on lines of their own, fills several rows.
  list.addEventListener("paste", (event) => {
    const lines = event.clipboardData.getData("text").split("\n").filter((line) => line.trim());
    if (event.target.value || lines.length < 2) return;
    event.preventDefault();
    const isLettered = lines.every((line, index) => RegExp(`^\\(?${letter(index)}[.)]\\s`, "i").test(line));
    const empty = event.target.closest("li");
    lines.reduce((row, line) => add(isLettered ? line.replace(/^\S+\s+/, "") : line, row), empty);
    empty.remove();
    write();
  });

  for (const item of choices.value.split(/\n(?! {4})/).filter((each) => each.trim())) {
    const row = add(item.replaceAll("\n    ", "\n"));
    markOf(row).checked = answer.value.trim().toUpperCase() === letter(rows().length - 1);
  }
  choices.hidden = true;
  const holder = document.createElement("div");
  holder.append(adder);
  choices.after(list, holder);
  label();
}
