// A key presses, or goes to, the first usable element whose data-key names it.

export const handlers = {};

export function elementFor(key) {
  const isUsable = (element) => !element.disabled && element.checkVisibility();
  return [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && isUsable(each));
}

// A held key, or one pressed while the page changes, would decide on something unread.
export const isDeliberate = (event) => !event.repeat && !document.querySelector(".htmx-request");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const element = elementFor(event.key);
  if (!element && !handlers[event.key]) return;
  event.preventDefault();
  if (!element) handlers[event.key]();
  else if (element.matches("input")) element.focus();
  else if (isDeliberate(event)) element.click();
});
