function complain(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  document.getElementById("notices").replaceChildren(notice);
}

document.addEventListener("htmx:sendError", () => complain("The server did not answer. Try again."));

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isTooLarge = xhr.status === 413;
  complain(isTooLarge ? "That is too much at once. Send it in parts." : `That failed (${xhr.status}). Load the page again.`);
});

document.addEventListener("click", ({ target }) => target.closest(".notice")?.remove());

// A refusal no longer holds once something else is tried.
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.triggeringEvent) document.querySelectorAll(".notice.error").forEach((each) => each.remove());
});
