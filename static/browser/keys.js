// A key presses, or goes to, the element whose data-key names it.

export const handlers = {};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const element = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!element && !handlers[event.key]) return;
  event.preventDefault();
  if (!element) handlers[event.key]();
  else if (element.matches("input")) element.focus();
  // A held key, or one pressed while the page changes, would decide on something unread.
  else if (!event.repeat && !document.querySelector(".htmx-request, .htmx-settling")) element.click();
});
