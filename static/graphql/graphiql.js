const form = document.getElementById("sign-in");

async function openWith(token) {
  const send = async (body, { headers } = {}) => {
    const response = await fetch(location.pathname, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}`, ...headers },
      body: JSON.stringify(body),
    });
    return response.json();
  };

  const { errors } = await send({ query: "{ viewer { name } }" });
  if (errors) {
    document.getElementById("problem").textContent = errors[0].message;
    return;
  }
  sessionStorage.setItem("teamlore:token", token);
  form.remove();
  const defaultQuery = `{
  searchMemories(query: "How long do refunds take?") {
    score
    memory { id tier content }
  }
}`;
  ReactDOM.createRoot(document.getElementById("graphiql")).render(
    React.createElement(GraphiQL, { fetcher: send, defaultQuery }),
  );
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  openWith(form.elements.token.value.trim());
});

const kept = sessionStorage.getItem("teamlore:token");
if (kept) openWith(kept);
