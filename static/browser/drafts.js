// What is typed into a form stays in the tab's storage until the server has taken it. So it outlives a conflict,
// a new login and a visit to another page. The Django admin loads this too.

const FORMS = "form.card[method=post], #queue, [data-uploads], form[id$=_form], #changelist-form";
const UNKEPT = "[type=hidden], [type=password], [type=file], [type=submit], button, fieldset, [readonly]";
// A selection decides what the keys act on, so it is never brought back unasked.
const TICKS = "[data-selection] [type=checkbox], .action-select, #changelist-form [name=action]";

const user = document.querySelector("meta[name=user]").content;
const addressOf = (form) => new URL(form.getAttribute("action") || location.pathname, location);
const keyOf = (form) => `draft ${user} ${addressOf(form)}`;
const fieldsOf = (form) => [...form.elements].filter((field) => field.name && !field.matches(`${UNKEPT}, ${TICKS}`));

const isBox = (field) => field.matches("[type=checkbox], [type=radio]");
// In a group, a tick holds for the revision that was shown, and an untick for any revision.
const rowOf = (box) => (box.matches("#group :default") ? box.value.split(":")[0] : box.value);
const nameOf = (field) => (isBox(field) ? `${field.name}=${rowOf(field)}` : field.name);
const valueOf = (field) => (isBox(field) ? field.checked : field.value);

function servedValueOf(field) {
  if (isBox(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue.replaceAll("\r\n", "\n");
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
}

function keep(form) {
  const changed = fieldsOf(form).filter((field) => valueOf(field) !== servedValueOf(field));
  const draft = changed.map((field) => [nameOf(field), { typed: valueOf(field), over: servedValueOf(field) }]);
  if (draft.length) sessionStorage.setItem(keyOf(form), JSON.stringify(Object.fromEntries(draft)));
  else sessionStorage.removeItem(keyOf(form));
}

function bringBack(form) {
  const draft = JSON.parse(sessionStorage.getItem(keyOf(form)) ?? "{}");
  const fields = fieldsOf(form).filter((field) => draft[nameOf(field)] && draft[nameOf(field)].typed !== servedValueOf(field));
  for (const field of fields) {
    const { typed, over } = draft[nameOf(field)];
    field[isBox(field) ? "checked" : "value"] = typed;
    field.disabled = false;
    if (over !== servedValueOf(field)) field.after(note("span", "caution content", `Meanwhile it was changed to: ${servedValueOf(field)}`));
  }
  if (!fields.length) return;
  form.dispatchEvent(new Event("draftRestored", { bubbles: true }));
  const banner = note("p", "banner", "What you typed is back, and not yet saved. ");
  banner.append(Object.assign(document.createElement("button"), { type: "reset", className: "plain", textContent: "Discard it" }));
  form.prepend(banner);
  form.closest("details")?.setAttribute("open", "");
}

const note = (tag, classes, textContent) => Object.assign(document.createElement(tag), { className: `draft-note ${classes}`, textContent });

function catchUp() {
  const successes = document.querySelectorAll(":is(.notice, .messagelist li).success:not([data-seen])");
  if (successes.length) sessionStorage.removeItem(sessionStorage.getItem("draft sent"));
  for (const each of successes) each.dataset.seen = "";
  for (const form of document.querySelectorAll(`:is(${FORMS}):not([data-seen])`)) {
    form.dataset.seen = "";
    bringBack(form);
  }
}

document.addEventListener("input", ({ target }) => target.form?.matches(FORMS) && keep(target.form));

document.addEventListener("submit", ({ target }) => sessionStorage.setItem("draft sent", keyOf(target)), { capture: true });

document.addEventListener("reset", ({ target }) => {
  sessionStorage.removeItem(keyOf(target));
  target.querySelectorAll(".draft-note").forEach((each) => each.remove());
});

document.addEventListener("uploaded", () => sessionStorage.removeItem(keyOf(document.querySelector("[data-uploads]"))));

document.addEventListener("htmx:afterSwap", catchUp);
catchUp();
