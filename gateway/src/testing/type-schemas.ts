// JSON Schemas from TypeScript types. It asks the type checker, so inferred and mapped types come out resolved.
import ts from 'typescript';

const { TypeFlags: Flags } = ts;

function openProgram(file: string, configFile: string): ts.Program {
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  return ts.createProgram([file], ts.getParsedCommandLineOfConfigFile(configFile, {}, host).options);
}

/** A schema for each member of the interface `root` in `file`, and for each named type that those use. */
export function buildTypeSchemas(file: string, root: string, configFile: string): Record<string, object> {
  const program = openProgram(file, configFile);
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const members = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === root)).getProperties();
  const names = new Map(members.map((member) => [checker.getTypeOfSymbol(member), member.name]));

  function findOwnName(type: ts.Type): string | undefined {
    const symbol = type.aliasSymbol ?? (type.isClassOrInterface() ? type.symbol : undefined);
    const isOurs = symbol && !symbol.declarations[0].getSourceFile().fileName.includes('/node_modules/');
    return isOurs && !type.aliasTypeArguments ? symbol.name : undefined;
  }

  function refer(type: ts.Type): object {
    const name = names.get(type) ?? findOwnName(type);
    if (!name) return convert(type);
    if (!names.has(type) && [...names.values()].includes(name))
      throw new Error(`Two types are called ${name}.`);
    names.set(type, name);
    return { $ref: `#/components/schemas/${name}` };
  }

  function convertUnion(all: readonly ts.Type[]): object {
    const types = all.filter(({ flags }) => !(flags & Flags.Undefined));
    const booleans = types.filter(({ flags }) => flags & Flags.BooleanLiteral);
    const texts = types.filter((type) => type.isStringLiteral());
    const choices = [
      ...(texts.length > 0 ? [{ type: 'string', enum: texts.map(({ value }) => value).sort() }] : []),
      ...(booleans.length === 2 ? [{ type: 'boolean' }] : booleans.map(convert)),
      ...types.filter((type) => !booleans.includes(type) && !texts.includes(type)).map(refer),
    ];
    return choices.length === 1 ? choices[0] : { anyOf: choices };
  }

  function convertObject(type: ts.Type): object {
    const fields = type.getProperties();
    const required = fields.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
    const properties = fields.map((field) => {
      const description = ts
        .displayPartsToString(field.getDocumentationComment(checker))
        .replaceAll('\n', ' ');
      return [field.name, { ...refer(checker.getTypeOfSymbol(field)), ...(description && { description }) }];
    });
    const rest = type.getStringIndexType();
    return {
      type: 'object',
      ...(fields.length > 0 && { properties: Object.fromEntries(properties) }),
      ...(required.length > 0 && { required }),
      ...(rest && { additionalProperties: refer(rest) }),
    };
  }

  function convert(type: ts.Type): object {
    if (type.flags & (Flags.Unknown | Flags.Any)) return {};
    if (type.flags & Flags.String) return { type: 'string' };
    if (type.flags & Flags.Number) return { type: 'number' };
    if (type.flags & Flags.Null) return { type: 'null' };
    if (type.flags & Flags.BooleanLiteral) return { type: 'boolean', const: type === checker.getTrueType() };
    if (type.isStringLiteral()) return convertUnion([type]);
    if (type.isNumberLiteral()) return { type: 'number', const: type.value };
    // Adding null or undefined to a named union flattens it, and only its origin still has the name.
    if (type.isUnion()) return convertUnion(type.origin?.isUnion() ? type.origin.types : type.types);
    if (checker.isArrayType(type)) return { type: 'array', items: refer(checker.getTypeArguments(type)[0]) };
    if (checker.isTupleType(type)) {
      const prefixItems = checker.getTypeArguments(type).map(refer);
      return { type: 'array', prefixItems, minItems: prefixItems.length, maxItems: prefixItems.length };
    }
    if (type.flags & (Flags.Object | Flags.Intersection)) return convertObject(type);
    throw new Error(`The type ${checker.typeToString(type)} has no JSON Schema.`);
  }

  // A Map visits the entries that are added while it is iterated.
  const schemas = [];
  for (const [type, name] of names) schemas.push([name, convert(type)]);
  return Object.fromEntries(schemas.sort(([a], [b]) => (a < b ? -1 : 1)));
}
