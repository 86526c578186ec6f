// Checkboxes in a list, the box that ticks them all, and the buttons that act on them.

document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-selection]");
  if (!form) return;
  const boxes = [...form.querySelectorAll("li > input[type=checkbox]")];
  if (target.matches("[data-selects-all]")) for (const box of boxes) box.checked = target.checked;
  for (const button of form.querySelectorAll("[data-needs-selection]")) button.disabled = !boxes.some((box) => box.checked);
});
