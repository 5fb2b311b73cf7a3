// The API reference, drawn from the OpenAPI schema.
import { h } from "./dom.js";

const spec = await (await fetch("/openapi.json")).json();
const resolve = (schema) => (schema.$ref ? { ...spec.components.schemas[schema.$ref.split("/").pop()], ...schema, $ref: null } : schema);
const choices = (schema) => (resolve(schema).anyOf ?? resolve(schema).oneOf ?? [schema]).map(resolve);
const prose = (text = "") => text.split("`").map((part, n) => (n % 2 ? h("code", part) : part));

function typeOf(schema) {
  const name = (one) => one.enum?.join(" | ") ?? one.const ?? (one.items ? `array of ${typeOf(one.items)}` : one.type);
  return choices(schema).map(name).join(" | ");
}

/** The object within a schema, looking through arrays and alternatives. */
const objectIn = (schema) => choices(schema).map((one) => (one.items ? objectIn(one.items) : one)).find((one) => one?.properties);

function field(name, schema, { required, description = resolve(schema).description, place }, marksRequired) {
  const fallback = schema.default != null && `default ${JSON.stringify(schema.default)}`;
  const facts = [typeOf(schema), place, required && marksRequired && "required", fallback].filter(Boolean);
  return h("li.field", h("code", name), h("span.quiet.small", facts.join(" · ")),
    description && h("p.small", prose(description)), fields(schema, marksRequired));
}

function fields(schema, marksRequired) {
  const { properties, required = [] } = objectIn(schema) ?? {};
  const row = ([name, inner]) => field(name, inner, { required: required.includes(name) }, marksRequired);
  return properties && h("ul", Object.entries(properties).map(row));
}

function example(method, path, parameters, body) {
  const query = parameters.filter((p) => p.required && p.in === "query").map((p) => `${p.name}=${p.name.toUpperCase()}`);
  const { properties = {}, required = [] } = body ? objectIn(body) : {};
  const sample = Object.entries(properties)
    .filter(([name, schema]) => schema.examples || required.includes(name))
    .map(([name, schema]) => [name, schema.examples?.[0] ?? (schema.type === "boolean" || name.toUpperCase())]);
  return [
    `curl ${method === "get" ? "" : `-X ${method.toUpperCase()} `}"${location.origin}${path}${query.length ? "?" : ""}${query.join("&")}"`,
    '-H "Authorization: Bearer $NATIVELIKE_TOKEN"',
    body && `--json '${JSON.stringify(Object.fromEntries(sample))}'`,
  ].filter(Boolean).join(" \\\n  ");
}

function operation({ method, path, summary, description, parameters = [], requestBody, responses }) {
  const body = requestBody?.content["application/json"].schema;
  const answer = ([code, { description, content = {} }]) => {
    const [[kind, { schema }] = [null, {}]] = Object.entries(content);
    const shown = code < 300 && schema;
    const about = kind === "application/json" && shown ? typeOf(schema) : (code < 300 && kind) || description;
    return h("li.field", h("code", code), h("span.small", prose(about)), shown && fields(schema, false));
  };
  const parameter = (p) => field(p.name, p.schema, { ...p, place: `in the ${p.in}` }, true);
  return h("details.card",
    h("summary", h("span.badge", { class: { get: "good", delete: "bad" }[method] ?? "warn" }, method.toUpperCase()),
      h("code", path), h("span.quiet", summary[0] + summary.slice(1).toLowerCase())),
    h("div.stack",
      description?.split("\n\n").map((paragraph) => h("p", prose(paragraph))),
      h("pre", example(method, path, parameters, body)),
      parameters.length > 0 && h("div", h("h3", "Parameters"), h("ul", parameters.map(parameter))),
      body && h("div", h("h3", `Body: ${typeOf(body)}`), h("p.small", prose(objectIn(body).description)), fields(body, true)),
      h("div", h("h3", "Responses"), h("ul", Object.entries(responses).map(answer))),
    ),
  );
}

const operations = Object.entries(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, about]) => ({ method, path, ...about })));
for (const [tag, group] of Map.groupBy(operations, ({ tags }) => tags[0])) {
  document.querySelector("main").append(h("h2", tag), ...group.map(operation));
}
