// Keeps what is typed: on the server at each pause, and in this tab until the server has it.

import { editChoices } from "./choices.js";
import { imagesSaved, takeImages } from "./images.js";

const PAUSE = 350;
const RETRY = 3000;
const form = document.getElementById("editor");
const [status, preview, signIn] = ["status", "preview", "sign-in"].map((id) => document.getElementById(id));
const typed = [...form.querySelectorAll("textarea, select, input:is([type=text], [type=number])")];
// Restored text must still say which version it began from, or it would replace a newer one.
const stored = [...typed, form.elements.seen, form.elements.based_on];
const storageKey = () => `autosave ${form.elements.autosave.value}`;

let edits = 0;
let savedEdits = 0;
let timer;
let queue = Promise.resolve();
let remark = "";
let isLeaving = false;

function say(message, isTrouble = false) {
  status.textContent = message;
  status.className = isTrouble ? "error" : "small muted";
}

function remember() {
  // With its autosave in the address, a reload or a new sign-in comes back to this text.
  history.replaceState(null, "", `?autosave=${form.elements.autosave.value}`);
  sessionStorage.setItem(storageKey(), JSON.stringify(stored.map((field) => field.value)));
}

function changed() {
  edits += 1;
  remember();
  if (status.className !== "error") say("Saving…");
  saveIn(PAUSE);
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

// One request at a time, so that an older text never lands on a newer one.
const save = () => (queue = queue.then(send));

async function send() {
  const [sent, upTo] = [new FormData(form), edits];
  try {
    const saved = await post(sent);
    sessionStorage.removeItem(storageKey());
    if (saved.autosave !== form.elements.autosave.value) {
      form.elements.autosave.value = saved.autosave;
      remark = " Another tab changed this text too, so both versions are under Unfinished text.";
    }
    form.elements.seen.value = saved.seen;
    savedEdits = upTo;
    remember();
    if (edits === savedEdits) sessionStorage.removeItem(storageKey());
    imagesSaved(form, sent, saved.images);
    preview.innerHTML = saved.preview;
    setTimeout(adviseOnFormulas);
    say(edits === savedEdits ? `Your text is kept.${remark}` : "Saving…");
    return true;
  } catch (error) {
    const cause = error instanceof TypeError ? "There is no connection." : error.message;
    say(`${cause} Your text is safe in this tab: keep it open.`, true);
    saveIn(RETRY);
    return false;
  }
}

async function post(body) {
  const url = form.dataset.autosave;
  let response = await fetch(url, { method: "POST", body });
  if (response.status === 403) {
    response = await fetch(url);
    if (response.ok && !response.redirected) {
      const { token } = await response.json();
      form.elements.csrfmiddlewaretoken.value = token;
      body.set("csrfmiddlewaretoken", token);
      response = await fetch(url, { method: "POST", body });
    }
  }
  signIn.hidden = !response.redirected;
  if (response.redirected) throw new Error("You have been signed out.");
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? `The site could not save it (${response.status}).`);
  return answer;
}

// Only the browser knows which formulas KaTeX refuses.
function adviseOnFormulas() {
  const advice = document.getElementById("advice");
  for (const formula of preview.querySelectorAll(".math-error")) {
    const line = advice.appendChild(document.createElement("li"));
    line.textContent = `A formula does not render. ${formula.title.replace("KaTeX parse error: ", "")}`;
  }
  // On a phone the advice comes after the buttons, where it would be missed.
  const count = advice.children.length;
  Object.assign(document.getElementById("to-advice"), { textContent: `Advice (${count})`, hidden: !count });
}

// The form is sent only once the server is known to be there, and to know us.
form.addEventListener("submit", async (event) => {
  if (event.submitter?.dataset.isReady) return;
  event.preventDefault();
  if (isLeaving) return;
  clearTimeout(timer);
  isLeaving = true;
  isLeaving = await save();
  if (!isLeaving) return;
  const button = event.submitter ?? form.querySelector(".actions button");
  button.dataset.isReady = "yes";
  form.requestSubmit(button);
  delete button.dataset.isReady;
});
form.addEventListener("input", changed);
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("beforeunload", (event) => edits !== savedEdits && event.preventDefault());

// Made here, since a duplicated tab may be given the very same page.
form.elements.tab.value = [...crypto.getRandomValues(new Uint8Array(32))].map((n) => (n % 16).toString(16)).join("");
const unsent = JSON.parse(sessionStorage.getItem(storageKey()));
unsent?.forEach((value, index) => (stored[index].value = value));
editChoices(form, changed);
takeImages(form, changed);
adviseOnFormulas();
// A quick typist may have begun before this script arrived.
if (unsent || typed.some((field) => field.value !== (field.defaultValue ?? field.value).replaceAll("\r", ""))) changed();
