// Moving through the review queue.
import { handlers } from "./keys.js";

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
  proposal.querySelector("[name=next]").value = (row?.nextElementSibling ?? row?.previousElementSibling)?.dataset.id ?? "";
});

// A browser focuses a text area at its start, where typing would go before the wording.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("#proposal textarea") && !target.selectionEnd) target.selectionStart = target.value.length;
});
