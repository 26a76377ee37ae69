interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  description?: string;
  minimum?: number;
  maximum?: number;
}

/** `$schema` tells a model nothing, and is paid for in every request. MCP lets `properties` be left out; OpenAI does not. */
export function plainSchema(schema: Schema): object {
  return { ...schema, properties: schema.properties ?? {}, $schema: undefined };
}

const unbounded = new WeakMap<object, object>();

/** llama.cpp spells a size limit out as a grammar, and refuses one that repeats a few thousand times. */
export function unboundedSchema(schema: object): object {
  const isLimit = (name: string, value: unknown): boolean =>
    /^max(Length|Items)$/.test(name) && typeof value === "number";
  const known =
    unbounded.get(schema) ??
    JSON.parse(JSON.stringify(plainSchema(schema), (name, value) => (isLimit(name, value) ? undefined : value)));
  unbounded.set(schema, known);
  return known;
}

function resolve(root: Schema, pointer: string): Schema {
  const path = pointer.split("/").slice(1);
  return path.reduce<unknown>((node, name) => (node as Record<string, unknown> | undefined)?.[name], root) ?? {};
}

/** References that fan out would otherwise grow without end as they are inlined. */
const MAX_INLINED = 200;

/** The part of JSON Schema that Gemini takes. The tool still checks its arguments against the whole. */
export function geminiSchema(root: Schema): object | undefined {
  let inlined = 0;
  const narrow = (schema: Schema, entered: string[]): Schema => {
    const { $ref, anyOf, oneOf, allOf, ...own } = schema;
    if ($ref) {
      if (entered.includes($ref) || ++inlined > MAX_INLINED) return { type: "object", description: own.description };
      return narrow({ ...resolve(root, $ref), ...own }, [...entered, $ref]);
    }
    const branches = (anyOf ?? oneOf ?? allOf)?.filter((branch) => branch.type !== "null");
    if (branches?.length) {
      const constants = branches.every((branch) => "const" in branch) && { enum: branches.map((one) => one.const) };
      return narrow({ ...branches[0], ...constants, ...own }, entered);
    }
    const choices = (own.enum ?? ("const" in own ? [own.const] : [])).filter((choice) => typeof choice === "string");
    const type = [own.type].flat().find((name) => name !== "null") ?? (own.properties ? "object" : "string");
    const properties = Object.entries(own.properties ?? {}).map(([name, value]) => [name, narrow(value, entered)]);
    return {
      type,
      description: own.description,
      enum: type === "string" && choices.length > 0 ? choices : undefined,
      minimum: own.minimum,
      maximum: own.maximum,
      items: type === "array" ? narrow(own.items ?? {}, entered) : undefined,
      properties: properties.length > 0 ? Object.fromEntries(properties) : undefined,
      required: own.required?.filter((name) => own.properties?.[name]),
    };
  };
  const schema = narrow(root, ["#"]);
  // It refuses an object with no properties, so a tool without arguments has no schema at all.
  return schema.properties && schema;
}
