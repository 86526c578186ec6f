// Notices, and refusals at the field that they are about.
import { formOf } from "./sending.js";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function complain(text) {
  document.getElementById("notices").replaceChildren(element("p", { className: "notice error", textContent: text }));
}

document.addEventListener("htmx:sendError", () => complain("The server did not answer. Try again."));

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isTooLarge = xhr.status === 413;
  complain(isTooLarge ? "That is too much at once. Send it in parts." : `That failed (${xhr.status}). Try again.`);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-comes-back]")) target.search = new URLSearchParams({ next: location.pathname + location.search });
  else if (!target.closest("a, button")) target.closest(".notice")?.remove();
});

// A refusal no longer holds once something else is tried.
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (!detail.requestConfig.triggeringEvent) return;
  document.querySelectorAll(".notice.error, #field-problem").forEach((each) => each.remove());
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  const notice = document.querySelector(".notice[data-fields]:not([data-placed])");
  if (!notice) return;
  notice.dataset.placed = "";
  const form = formOf(detail.requestConfig.elt);
  const names = notice.dataset.fields.split(" ");
  const field = [...(form?.elements ?? [])].findLast((each) => each.name && names.includes(each.name) && each.matches(":not([type=hidden], button)"));
  if (field) placeAt(field, notice);
});

function placeAt(field, notice) {
  const problem = element("span", { id: "field-problem", className: "problem", role: "alert", textContent: notice.dataset.message });
  field.after(problem);
  field.ariaInvalid = "true";
  field.setAttribute("aria-describedby", problem.id);
  field.closest("details")?.setAttribute("open", "");
  problem.scrollIntoView({ block: "nearest" });
  notice.textContent = `That was refused. See “${nameOf(field)}”.`;
}

function nameOf(field) {
  const legend = field.type === "checkbox" && field.closest("fieldset")?.querySelector("legend");
  return field.ariaLabel ?? (legend || field.labels[0].firstChild).textContent.trim();
}
