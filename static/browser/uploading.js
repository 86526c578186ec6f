// Files are sent as soon as they are chosen or dropped: one after another, each with a row of its own.
import { csrfToken } from "./sending.js";

let lastInLine = Promise.resolve();

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".drop input")) return;
  for (const file of target.files) addRow(target.form, file);
  target.value = ""; // So that the same file can be chosen again.
});

for (const name of ["dragenter", "dragleave", "drop"]) {
  document.addEventListener(name, ({ target }) => target.closest?.(".drop")?.classList.toggle("is-target", name === "dragenter"));
}

addEventListener("beforeunload", (event) => {
  if (document.querySelector("#uploads progress:not([hidden])")) event.preventDefault();
});

function addRow(form, file) {
  const row = form.querySelector("template").content.firstElementChild.cloneNode(true);
  row.querySelector("b").textContent = file.name;
  form.querySelector("#uploads").hidden = false;
  form.querySelector("#uploads").append(row);

  let fields = new FormData(form);
  const queue = (replaces = "") => {
    show(row, outcomeOf("Waiting."), { isBusy: true });
    const sent = fields;
    lastInLine = lastInLine.then(async () => show(row, await send(form, sent, file, replaces, row.querySelector("progress"))));
  };
  row.addEventListener("click", ({ target }) => {
    if (target.matches("[data-skips]")) show(row, outcomeOf("Not stored. The stored version stays."));
    if (!target.matches("[data-sends]")) return;
    if (!target.dataset.replaces) fields = new FormData(form); // A password or a tag may have been put right.
    queue(target.dataset.replaces);
  });
  queue();
}

function send(form, fields, file, replaces, progress) {
  const mostMegabytes = form.dataset.mostBytes / 2 ** 20;
  if (file.size > form.dataset.mostBytes) return refusal(`It is over the limit of ${mostMegabytes} MB. Split it.`);
  fields.set("files", file);
  fields.set("replaces", replaces);
  fields.set("csrfmiddlewaretoken", csrfToken());
  return new Promise((resolve) => {
    const request = new XMLHttpRequest(); // Unlike fetch, it tells of an upload's progress.
    request.open("POST", form.action);
    request.setRequestHeader("HX-Request", "true");
    request.responseType = "document";
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onloadend = () => {
      const cause = request.response?.querySelector("[data-message]")?.dataset.message ?? "The server did not take it.";
      resolve(request.response?.querySelector(".outcome") ?? refusal(cause));
    };
    request.send(fields);
  });
}

function show(row, outcome, { isBusy = false } = {}) {
  row.querySelector(".outcome").replaceWith(outcome);
  htmx.process(outcome); // It asks how the reading of the file ends.
  row.querySelector("progress").hidden = !isBusy;
  row.querySelector(":scope > button").hidden = !outcome.matches("[data-refused]");
  if (outcome.matches("[data-stored]")) announceUpload();
}

function announceUpload() {
  // A list that is already on its way may lack this file, and htmx drops a request that waits behind it.
  const list = document.querySelector("#documents");
  if (list) htmx.trigger(list, "htmx:abort");
  htmx.trigger(document.body, "uploaded");
}

const outcomeOf = (textContent) => Object.assign(document.createElement("p"), { className: "outcome", textContent });

function refusal(cause) {
  const outcome = outcomeOf(`Not stored. ${cause}`);
  outcome.classList.add("problem");
  outcome.dataset.refused = "";
  return outcome;
}
