// Checkboxes in a list, the box that ticks them all, and what depends on them.

const boxesOf = (form) => [...form.querySelectorAll("li > input[type=checkbox]")];

function follow() {
  const form = document.querySelector("[data-selection]");
  if (!form) return;
  const ticked = boxesOf(form).filter((box) => box.checked).map((box) => box.parentElement.dataset.id);
  for (const button of form.querySelectorAll("[data-needs-selection]")) button.disabled = !ticked.length;
  for (const count of document.querySelectorAll("[data-selection-count]")) count.textContent = ticked.length;
  for (const part of document.querySelectorAll("[data-if-ticked]")) part.hidden = !ticked.includes(part.dataset.ifTicked);
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-selects-all]")) for (const box of boxesOf(target.form)) box.checked = target.checked;
  follow();
});

// Going back to a page brings its ticks back.
addEventListener("pageshow", follow);
