// Everything from the server goes into the page as a text node, and never as markup.
const $ = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const badge = (verdict) => make("span", { className: verdict }, verdict);
const quiet = (text) => make("p", { className: "quiet" }, text);
const table = (rows) =>
  make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));

// The tokens come in the address's fragment, which no server is sent.
function signIn(pairs) {
  for (const [name, token] of pairs) sessionStorage.setItem(name, token);
  history.replaceState(null, "", location.pathname);
}

async function request(path, body) {
  const token = path.includes("/approver/") && sessionStorage.approver || sessionStorage.token;
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Response.json({ error: "The server does not answer." }));
  return { status: response.status, ...(await response.json()) };
}

let state = { modules: [] };
const shown = {};

// Only what has changed is drawn again, so that the keyboard's focus stays where it is.
function draw(id, data, render) {
  if (shown[id] === (shown[id] = JSON.stringify(data))) return;
  $(id).replaceChildren(...render(data));
  if (id === "modules") showModule();
}

const short = (path) => (path ?? "(unknown)").replace(`${state.workspace}/`, "");

function showVerdict(place, answer) {
  const rows = (answer.effects ?? []).map((each) => [badge(each.verdict), each.kind, short(each.subject), each.rule]);
  const reason = answer.reason ?? answer.error;
  $(place).replaceChildren(make("p", {}, badge(answer.verdict ?? "deny"), " ", short(reason)), table(rows));
}

const chosen = () => state.modules.find((each) => each.id === $("modules").value);

function field(name, schema, required) {
  const choices = (values) => values.map((value) => make("option", {}, String(value)));
  const input =
    schema.type === "boolean" ? make("input", { type: "checkbox" })
    : schema.type === "array" ? make("textarea", { rows: 1, placeholder: "one on each line" })
    : schema.enum ? make("select", {}, ...choices(["", ...schema.enum]))
    : make("input", { type: schema["x-sensitive"] ? "password" : "text" });
  Object.assign(input, { name, required: required && schema.type !== "boolean" });
  return make("label", {}, name + (required ? " *" : ""), input, make("small", {}, schema.description ?? ""));
}

function showModule() {
  const { description = "No modules are served.", schema = { properties: {} } } = chosen() ?? {};
  $("summary").textContent = description;
  $("module").hidden = !chosen();
  const fields = Object.entries(schema.properties);
  $("fields").replaceChildren(...fields.map(([name, each]) => field(name, each, !!schema.required?.includes(name))));
  $("outcome").replaceChildren();
}

function argumentsOfForm() {
  const typed = (text, { type }) => (/integer|number/.test(type) && !isNaN(text) ? Number(text) : text);
  const args = {};
  for (const input of $("fields").querySelectorAll("[name]")) {
    const schema = chosen().schema.properties[input.name];
    if (input.type === "checkbox" ? !input.checked : !input.value) continue;
    args[input.name] =
      input.type === "checkbox" ? true
      : schema.type === "array" ? input.value.split("\n").filter(Boolean).map((each) => typed(each, schema.items ?? {}))
      : typed(input.value, schema);
  }
  return args;
}

function question({ id, text, answerable }) {
  const button = (label, granted, className = "") =>
    make("button", { className, disabled: !answerable, onclick: () => request(`/explorer/approver/${id}`, { granted }).then(showActivity) }, label);
  return make("article", {}, make("pre", {}, text), make("div", { className: "row" }, button("Approve once", true, "primary"), button("Refuse", false)));
}

async function showActivity() {
  const { pending, decisions } = await request("/explorer/approver/activity");
  const locked = [quiet("This needs an approver's token.")];
  draw("pending", pending ?? null, (all) => (!all ? locked : all.length ? all.map(question) : [quiet("Nothing waits.")]));
  const row = (each) => [badge(each.verdict), new Date(each.time * 1000).toLocaleTimeString("en-GB"), each.tool, each.caller, each.rule ?? ""];
  draw("decisions", decisions ?? null, (all) => (all?.length ? [table(all.map(row))] : [quiet("No calls to show.")]));
  return pending;
}

async function showState() {
  const answer = await request("/explorer/state");
  const stale = answer.policy && answer.error && `The last good policy applies, since this edit does not load:\n${answer.error}`;
  $("problem").textContent = stale || answer.error || "";
  $("problem").hidden = !answer.error;
  $("sign-in").hidden = answer.status !== 401;
  if (!answer.policy) return;
  state = answer;
  $("about").textContent = `${state.policy} · ${state.workspace} · calling as ${state.caller}`;
  const stage = ({ name, options = {}, when }) =>
    make("li", { title: JSON.stringify(options) }, name, make("small", {}, when ? `when ${when}` : ""));
  draw("chain", state.chain, (chain) => [{ name: "call" }, ...chain, { name: "tool" }].map(stage));
  draw("modules", state.modules, (all) => all.map((each) => make("option", {}, each.id)));
}

const onSubmit = (id, handle) =>
  $(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle(new FormData(event.target), event.submitter?.name);
  });

onSubmit("sign-in", (form) => (signIn(form), showState(), showActivity()));
onSubmit("try", async (form) => showVerdict("tried", await request("/v1/check", { command: form.get("command"), dry_run: true })));
onSubmit("module", async (_, button) => {
  const call = { tool: chosen().id, args: argumentsOfForm() };
  if (button === "dry") return showVerdict("outcome", await request("/v1/check", { ...call, dry_run: true }));
  const { refusal, error, code, stdout, stderr, exit_code } = await request("/explorer/call", call);
  if (refusal || error) showVerdict("outcome", { verdict: code === "APPROVAL_PENDING" ? "ask" : "deny", reason: refusal ?? error });
  else $("outcome").replaceChildren(make("pre", {}, stdout + stderr), quiet(`Exit status ${exit_code}`));
  showActivity();
});
$("modules").addEventListener("change", showModule);

signIn(new URLSearchParams(location.hash.slice(1)));
for (const [show, milliseconds] of [[showState, 5000], [showActivity, 1000]]) {
  show();
  setInterval(show, milliseconds);
}
