// Moving through the review queue.
import { elementFor, handlers, isDeliberate } from "./keys.js";

// The highlighted row is always the proposal on the screen. `askedFor` runs ahead of it while the next one loads.
const currentRow = () => document.querySelector("#queue li[aria-current]");
let askedFor = null;
const cursor = () => (askedFor?.isConnected && document.querySelector("#queue .htmx-request") ? askedFor : currentRow());

function mark(row) {
  currentRow()?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  row?.scrollIntoView({ block: "nearest" });
}

handlers.j = () => (cursor()?.nextElementSibling ?? document.querySelector("#queue li:first-child"))?.querySelector("a").click();
handlers.k = () => cursor()?.previousElementSibling?.querySelector("a").click();
handlers.x = (event) => isDeliberate(event) && currentRow()?.querySelector("input")?.click();

document.addEventListener("click", ({ target }) => {
  if (target.closest("#queue li a")) askedFor = target.closest("li");
}, { capture: true });

htmx.onLoad(() => {
  const proposal = document.getElementById("proposal");
  if (!proposal) return;
  const rows = [...document.querySelectorAll("#queue li")];
  const place = rows.findIndex((row) => row.dataset.id === proposal.dataset.id);
  mark(rows[place]);
  // After a verdict, the server shows the first of these that still waits.
  const nearestFirst = [...rows.slice(place + 1), ...rows.slice(0, Math.max(place, 0)).reverse()];
  const next = proposal.querySelector("[name=next]");
  if (next) next.value = nearestFirst.map((row) => row.dataset.id).join(" ");
  uncoverButtons();
});

/** On a small screen, the notice of the last decision lies where the next proposal's buttons may be. */
function uncoverButtons() {
  const notice = document.querySelector("#notices .notice")?.getBoundingClientRect();
  const buttons = document.querySelector("#verdict > :last-child")?.getBoundingClientRect();
  if (notice && buttons && innerWidth < buttons.width * 1.5 && buttons.bottom > notice.top) scrollBy(0, buttons.bottom - notice.top + 12);
}

// Ticking within a group.
const groupBoxes = () => [...document.querySelectorAll("#group li > input")];

// The ticks were offered for the wording as it was.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".wording textarea") || target.dataset.isReworded) return;
  target.dataset.isReworded = "yes";
  for (const box of groupBoxes()) box.checked = false;
}, { capture: true });

handlers.n = () => {
  const boxes = groupBoxes();
  boxes[(boxes.indexOf(document.activeElement) + 1) % boxes.length]?.focus();
};

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-ticks-group]")) return;
  const hasAll = groupBoxes().every((box) => box.checked);
  for (const box of groupBoxes()) box.checked = !hasAll;
  groupBoxes()[0].dispatchEvent(new Event("input", { bubbles: true }));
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
