// An entity's neighbourhood. Cytoscape is large, so only the page that draws one loads it.

let drawn;

htmx.onLoad(async () => {
  const container = document.querySelector(".picture:not([data-state])");
  if (!container) return;
  container.dataset.state = "loading";
  const { default: cytoscape } = await import("../vendor/cytoscape/cytoscape.esm.min.mjs");
  drawn?.destroy();
  drawn = cytoscape({
    container,
    elements: JSON.parse(container.dataset.elements),
    style: styleFor(container),
    // Stretched to the frame, where zooming to fit would shrink the labels.
    layout: { name: "cose", animate: false, fit: false, nodeDimensionsIncludeLabels: true, boundingBox: within(container) },
    userZoomingEnabled: false, // The wheel scrolls the page.
  });
  drawn.on("tap", "node, edge", ({ target }) => location.assign(target.data("href")));
  container.dataset.state = "drawn";
});

function within({ clientWidth, clientHeight }) {
  const margin = Math.max(60, clientWidth / 8);
  return { x1: margin, y1: 30, w: clientWidth - 2 * margin, h: clientHeight - 80 };
}

function styleFor(container) {
  // A canvas cannot read light-dark(), so each colour is resolved through an element.
  const colour = (name) => {
    container.style.color = `var(--${name})`;
    return getComputedStyle(container).color;
  };
  const label = { label: "data(label)", "text-wrap": "ellipsis", "text-max-width": 160, "text-background-color": colour("card"), "text-background-opacity": 0.9, "text-background-padding": 2 };
  return [
    { selector: "node", style: { ...label, color: colour("ink"), "background-color": colour("muted"), "font-size": 13, "text-valign": "bottom", "text-margin-y": 5, width: 16, height: 16 } },
    { selector: "node[?centre]", style: { "background-color": colour("accent"), "font-weight": "bold", width: 26, height: 26 } },
    { selector: "edge", style: { ...label, color: colour("muted"), "line-color": colour("edge"), "target-arrow-color": colour("edge"), "target-arrow-shape": "triangle", "curve-style": "bezier", "font-size": 11, width: 1.5 } },
    { selector: "edge[!reviewed]", style: { "line-style": "dashed" } },
  ];
}
