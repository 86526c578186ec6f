// The server asks before some actions. Its question opens over the page, which keeps what was typed.

htmx.onLoad(() => {
  const question = document.querySelector("#question[open]:not(:modal)");
  if (!question) return;
  question.close();
  question.showModal();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-closes]")) target.closest("dialog").close();
});

// A notice would be hidden behind it.
document.addEventListener("htmx:afterSwap", () => {
  if (document.querySelector(".notice.error:not([data-placed])")) document.querySelector("#question:modal")?.close();
}, { capture: true });
