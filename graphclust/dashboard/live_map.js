// Streamlit builds a chart anew whenever its figure changes, which is slow and forgets the zoom. So the map's
// figure stays the same, and this script marks on it what is picked, and reports what is clicked.
let current;

function listen(map) {
  const report = event => current.setTriggerValue("event", event);
  map.on("plotly_clickannotation", ({annotation}) => report({cluster: Number(annotation.name)}));
  map.on("plotly_click", ({points: [{customdata}]}) => report({row: customdata}));
  map.on("plotly_selected", selected => {
    const {lassoPoints, range} = selected ?? {};
    if (lassoPoints) report({outline: lassoPoints});
    if (range) report({outline: {x: [0, 1, 1, 0].map(end => range.x[end]), y: [0, 0, 1, 1].map(end => range.y[end])}});
  });
}

function mark() {
  const map = document.querySelector(".st-key-map .js-plotly-plot");
  if (!map?.on || !map.data) return;
  if (!map.isHeard) listen(map);
  map.isHeard = true;
  const {points, cluster, ring} = current.data;
  const [wanted, shape] = [JSON.stringify(points), map.layout.shapes[0]];
  const [xanchor, yanchor] = ring ?? [0, 0];
  if (wanted !== (map.layout.meta ?? "null") && (!points || points.length === map.data.length)) {
    const opacity = ({name}) => cluster === null || Number(name) === cluster ? 1 : 0.6;
    const annotations = (map.layout.annotations ?? []).map(each => ({...each, opacity: opacity(each)}));
    window.Plotly.update(map, {selectedpoints: points ?? [null]}, {meta: wanted, annotations, selections: []});
  } else if (shape.xanchor !== xanchor || shape.yanchor !== yanchor) {
    const moved = {"shapes[0].xanchor": xanchor, "shapes[0].yanchor": yanchor, "shapes[0].visible": Boolean(ring)};
    window.Plotly.relayout(map, moved);
  }
}

setInterval(() => current && mark(), 100);  // The chart may be drawn, or drawn again, after this script has run.

export default function (component) {
  current = component;
  mark();
}
