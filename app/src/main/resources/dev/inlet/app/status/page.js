// Data reaches the page only as text nodes and attribute values, never as markup.
"use strict";

const POLL_MILLIS = 2000;
const MIN_READABLE_ZOOM = 0.8;
const WORST_FIRST = ["failed", "stalled", "refreshing", "running", "stopped", "idle"];

const byId = (id) => document.getElementById(id);
const chosen = () => new URLSearchParams(location.hash.slice(1)).get("dataset");
const matches = (name) => name.toLowerCase().includes(byId("filter").value.trim().toLowerCase());
const exact = (number) => number?.toLocaleString("en") ?? "unknown";
const short = (number) => number.toLocaleString("en", { notation: number < 10000 ? "standard" : "compact" });
const clock = (millis) => new Date(millis).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" });

let overview = null;
let details = null;
let zoom = null;

function element(tag, attributes, ...children) {
  const inSvg = tag === "svg" || tag === "polyline";
  const made = inSvg ? document.createElementNS(byId("edges").namespaceURI, tag) : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children.flat().filter((child) => child));
  return made;
}

// What has not changed stays, with its focus, selection and scroll position.
function show(parent, children) {
  const wanted = children.flat().filter((child) => child);
  wanted.forEach((child, i) => {
    const old = parent.children[i];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > wanted.length) parent.lastChild.remove();
}

const span = (classes, ...children) => element("span", { class: classes }, ...children);
const state = (name, text = name) => span(`state ${name}`, text);
const href = (name) => `#${new URLSearchParams({ dataset: name })}`;
const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
const table = (heads, rows, classes = "") =>
  element("table", { class: classes }, heads && row("th", heads), rows.map((cells) => row("td", cells)));

function ago(millis) {
  const seconds = Math.max(0, (overview.now - millis) / 1000);
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${unit} ago`;
}

function trend(points) {
  const all = [...points, [overview.now, points.at(-1)?.[1] ?? 0]];
  const counts = all.map(([, rows]) => rows);
  const least = Math.min(...counts);
  const range = Math.max(...counts) - least;
  const x = (time) => Math.round((84 * (time - all[0][0])) / Math.max(1, overview.now - all[0][0]));
  const y = (rows) => (range ? Math.round(18 - (16 * (rows - least)) / range) : 10);
  const line = all.map(([time, rows]) => `${x(time)},${y(rows)}`).join(" ");
  return element("svg", { class: range ? "trend" : "trend flat", role: "img", "aria-label": "Rows over time" }, element("polyline", { points: line }));
}

function card(node, dataset) {
  const dot = node.name.indexOf(".") + 1;
  const name = span("name", span("muted", node.name.slice(0, dot).replace(/^default_database\.$/, "")), element("b", {}, node.name.slice(dot)));
  const marks = `${node.name === chosen() ? "chosen" : ""} ${matches(node.name) ? "" : "unmatched"}`;
  const made = dataset
    ? element("a", { class: `card ${dataset.state} ${marks}`, href: href(node.name), title: node.name },
        name,
        state(dataset.state),
        trend(dataset.trend),
        span("notes",
          dataset.rows === null ? "" : `${short(dataset.rows)} ${dataset.rows === 1 ? "row" : "rows"}`,
          dataset.backlog > 0 && span("muted", ` · ${short(dataset.backlog)} behind`),
          dataset.quarantined > 0 && span("warn", ` · ${short(dataset.quarantined)} bad`)))
    : element("div", { class: `card table ${marks}`, title: node.name }, name, span("muted", "table"));
  Object.assign(made.style, { left: `${node.x}px`, top: `${node.y}px` });
  return made;
}

const zoomToWidth = () => Math.min(1, (byId("view").offsetWidth - 48) / overview.layout.width);
const zoomToAll = () => Math.min(zoomToWidth(), (byId("view").offsetHeight - 48) / overview.layout.height);

function drawGraph() {
  const { width, height, nodes, edges } = overview.layout;
  const datasets = new Map(overview.datasets.map((dataset) => [dataset.name, dataset]));
  const touches = (edge) => edge.from === chosen() || edge.to === chosen();
  Object.assign(byId("graph").style, { width: `${width}px`, height: `${height}px`, zoom: zoom ?? Math.max(MIN_READABLE_ZOOM, zoomToWidth()) });
  show(byId("cards"), nodes.map((node) => card(node, datasets.get(node.name))));
  show(byId("lines"), edges
    .toSorted((a, b) => touches(a) - touches(b))
    .map((edge) => element("polyline", { points: edge.points.join(" "), class: touches(edge) ? "chosen" : "" })));
}

function list() {
  if (!overview.datasets.length) {
    return [element("h2", {}, "No datasets yet"), element("p", { class: "muted" }, "A streaming table or a materialized view shows here once it is created.")];
  }
  const rows = overview.datasets
    .filter((dataset) => matches(dataset.name))
    .toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
    .map((dataset) => [element("a", { href: href(dataset.name) }, dataset.name), state(dataset.state), exact(dataset.rows)]);
  return [table(["Dataset", "State", "Rows"], rows)];
}

function describe(dataset) {
  const section = (title, ...content) => [element("h3", {}, title), ...content];
  const known = details?.name === dataset.name ? details : { sources: [], history: [], quarantine: [] };
  const lastError = dataset.error ? null : known.history.find((run) => run.trouble);
  const facts = [
    ["Rows", exact(dataset.rows)],
    ["Backlog", dataset.backlog !== null && exact(dataset.backlog)],
    ["Quarantined", exact(dataset.quarantined)],
    ["Last success", dataset.lastSuccess ? ago(dataset.lastSuccess) : "none"],
    ["Schedule", dataset.schedule],
    ["Reads", [...dataset.inputs, ...known.sources].join(", ")],
    ["Upstream", dataset.upstream],
  ];
  const run = (each) => [clock(each.startedAt), each.kind.toLowerCase().replace("_", " "), state(each.outcome.toLowerCase()), exact(each.counts.rows)];
  const sample = (each) => element("div", { class: "sample" },
    element("p", {}, each.reason),
    element("pre", {}, each.payload),
    span("muted", `${clock(each.quarantinedAt)} · ${each.origin} ${each.position}`));
  return [
    element("a", { class: "back", href: "#" }, "← All datasets"),
    element("h2", {}, dataset.name),
    element("p", {}, state(dataset.state), span("muted", ` · ${dataset.kind ?? "damaged"}`)),
    dataset.error && element("pre", { class: "error" }, dataset.error),
    table(null, facts.filter(([, value]) => value), "facts"),
    known.definition && section("Definition", element("pre", {}, known.definition)),
    known.quarantine.length && section("From its quarantine", ...known.quarantine.map(sample)),
    lastError && section(`Last error, ${clock(lastError.startedAt)}`, element("pre", {}, lastError.trouble)),
    known.history.length && section("History", table(["Started", "Kind", "Outcome", "Rows"], known.history.map(run))),
  ];
}

function draw() {
  if (!overview) return;
  const counts = WORST_FIRST.map((name) => [name, overview.datasets.filter((each) => each.state === name).length]);
  show(byId("summary"), counts.filter(([, count]) => count).map(([name, count]) => state(name, `${count} ${name}`)));
  drawGraph();
  const dataset = overview.datasets.find((each) => each.name === chosen());
  show(byId("panel"), dataset ? describe(dataset) : list());
}

async function get(path) {
  // A URL that was opened with a password in it can't be the base of a request.
  const answer = await fetch(new URL(path, location.origin + location.pathname), { signal: AbortSignal.timeout(30000) });
  if (!answer.ok) throw new Error(`The server answers ${answer.status}.`);
  return answer.json();
}

async function loadDetails() {
  const name = chosen();
  if (name) details = await get(`status/dataset?${new URLSearchParams({ name })}`).then((loaded) => ({ name, ...loaded }), () => null);
}

async function poll() {
  try {
    if (!document.hidden || !overview) {
      [overview] = await Promise.all([get("status/datasets"), loadDetails()]);
      draw();
    }
    byId("connection").textContent = "";
  } catch {
    byId("connection").textContent = `The server does not answer.${overview ? ` This is from ${clock(overview.now)}.` : ""}`;
  }
  document.body.classList.toggle("stale", byId("connection").textContent !== "");
  setTimeout(poll, POLL_MILLIS);
}

function setZoom(change) {
  zoom = Math.min(2, change(Number(byId("graph").style.zoom)));
  draw();
}

byId("in").onclick = () => setZoom((now) => now * 1.25);
byId("out").onclick = () => setZoom((now) => now / 1.25);
byId("fit").onclick = () => setZoom(zoomToAll);
byId("filter").oninput = () => {
  draw();
  document.querySelector(".card:not(.unmatched)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
};
window.onresize = draw;
window.onhashchange = async () => {
  draw();
  byId("panel").scrollTop = 0;
  document.querySelector(".card.chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  await loadDetails();
  draw();
};
poll();
