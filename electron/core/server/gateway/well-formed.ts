import { isObject, type JsonObject } from '../../../../shared/json/value.ts';
import type { ListKind } from '../../../../shared/mcp/types.ts';
import { type Components, keyOf } from '../../providers/components.ts';
import { type Found, type Next, Transform } from '../../providers/transform.ts';
import type { VersionSpec } from '../../providers/version.ts';

function mend<Kind extends ListKind>(kind: Kind, item: Components[Kind]): Components[Kind] {
  const { name, inputSchema } = item.definition;
  const lacksSchema = kind === 'tools' && !(isObject(inputSchema) && inputSchema.type === 'object');
  if (!lacksSchema && name !== undefined && !Object.values(item.definition).includes(null)) return item;
  const definition: JsonObject = Object.fromEntries(
    Object.entries(item.definition).filter(([, value]) => value !== null),
  );
  definition.name ??= keyOf(kind, item);
  if (lacksSchema) definition.inputSchema = { ...(isObject(inputSchema) && inputSchema), type: 'object' };
  return { ...item, definition };
}

/**
 * Strict clients refuse a whole list over one null field or untyped input schema, so that one sloppy server would cost
 * an agent every other server's tools. These slips have only one reading, and are mended.
 */
export class WellFormed extends Transform {
  protected override list<Kind extends ListKind>(kind: Kind, items: readonly Components[Kind][]): Components[Kind][] {
    return items.map((item) => mend(kind, item));
  }

  protected override async get<Kind extends ListKind>(
    kind: Kind,
    key: string,
    next: Next<Components[Kind]>,
    version?: VersionSpec,
  ): Found<Components[Kind]> {
    const found = await next(key, version);
    return found && mend(kind, found);
  }
}
