// Moving through the review queue.
import { elementFor, handlers, isDeliberate } from "./keys.js";

const currentRow = () => document.querySelector("#queue li[aria-current]");

function mark(row) {
  currentRow()?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  row?.scrollIntoView({ block: "nearest" });
}

handlers.j = () => (currentRow()?.nextElementSibling ?? document.querySelector("#queue li:first-child"))?.querySelector("a").click();
handlers.k = () => currentRow()?.previousElementSibling?.querySelector("a").click();
handlers.x = () => currentRow()?.querySelector("input")?.click();

document.addEventListener("click", ({ target }) => {
  if (target.closest("#queue li a")) mark(target.closest("li"));
}, { capture: true });

// After a verdict, the proposal beneath it is shown next.
htmx.onLoad(() => {
  const proposal = document.getElementById("proposal");
  if (!proposal) return;
  const row = document.querySelector(`#queue li[data-id="${proposal.dataset.id}"]`);
  mark(row);
  const next = proposal.querySelector("[name=next]");
  if (next) next.value = (row?.nextElementSibling ?? row?.previousElementSibling)?.dataset.id ?? "";
});

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-opens-wording]")) return;
  const wording = document.querySelector("#proposal textarea");
  wording.disabled = false;
  wording.focus();
  wording.selectionStart = wording.value.length;
});

// A reason that was typed for the open proposal goes along when rows are ticked.
document.addEventListener("change", ({ target }) => {
  const ofSelection = target.matches("#queue [type=checkbox]") && target.form.elements.reason;
  if (ofSelection) ofSelection.value ||= document.querySelector("#verdict [name=reason]")?.value ?? "";
});

// Enter after a reason rejects. By itself it would press the form's first button, which promotes.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".review [name=reason]")) return;
  event.preventDefault();
  if (event.target.value.trim() && !event.isComposing && isDeliberate(event)) elementFor("r")?.click();
});
