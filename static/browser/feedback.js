// The reasons for one verdict are no reasons for another.

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-verdict] [name=status]")) return;
  for (const label of target.form.querySelectorAll("[data-reason-for]")) {
    const box = label.querySelector("input");
    label.hidden = label.dataset.reasonFor !== target.value;
    box.checked = !label.hidden && box.defaultChecked;
  }
  target.dispatchEvent(new Event("input", { bubbles: true })); // So that the draft is kept as it now stands.
});

document.addEventListener("draftRestored", ({ target }) => {
  for (const label of target.querySelectorAll("[data-reason-for]")) label.hidden = label.dataset.reasonFor !== target.elements.status.value;
});
