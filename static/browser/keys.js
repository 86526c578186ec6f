// A key presses, or goes to, the first usable element whose data-key names it.

export const handlers = {};

export function elementFor(key) {
  const isUsable = (element) => !element.disabled && element.checkVisibility();
  return [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && isUsable(each));
}

// A held key, or one pressed while the page changes, would decide on something unread.
export const isDeliberate = (event) => !event.repeat && !document.querySelector(".htmx-request");

// Someone who types a sentence thinks that they are in a field. Their letters are no shortcuts, until they pause.
const PAUSE_MILLISECONDS = 700;
let typingEndsAt = 0;

function isTyping(event, isShortcut) {
  const isTyped = event.key.length === 1 && (event.timeStamp < typingEndsAt || (!isShortcut && event.key !== " "));
  if (isTyped) typingEndsAt = event.timeStamp + PAUSE_MILLISECONDS;
  return isTyped;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const element = elementFor(event.key);
  const handler = handlers[event.key];
  const isFieldNotOpened = element?.matches("[data-opens-wording]") && !isDeliberate(event);
  if (isTyping(event, (element || handler) && !isFieldNotOpened) || !(element || handler)) return;
  event.preventDefault();
  if (!element) handler(event);
  else if (element.matches("input")) element.focus();
  else if (isDeliberate(event)) element.click();
});
