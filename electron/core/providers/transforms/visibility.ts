import type { ListKind } from '../../../../shared/mcp/types.ts';
import { type AnyComponent, type Components, keyOf } from '../components.ts';
import { type Found, type Next, Transform } from '../transform.ts';
import type { VersionSpec } from '../version.ts';

/** Every criterion that is given must hold. With none, nothing matches. */
export interface VisibilityRule {
  /** Names or URIs. */
  names?: readonly string[];
  /** As `tool:search@2.0`, or `resource:notes://all@` when unversioned. */
  keys?: readonly string[];
  /** Never matches an unversioned component. */
  version?: VersionSpec;
  /** Any one of them is enough. */
  tags?: readonly string[];
  kinds?: readonly ListKind[];
  /** Any other test. For a template that is being read, `key` is the URI. */
  where?: (component: AnyComponent, key: string) => boolean;
  matchAll?: boolean;
}

const KEY_PREFIXES: Record<ListKind, string> = {
  tools: 'tool',
  resources: 'resource',
  resourceTemplates: 'template',
  prompts: 'prompt',
};

/** Hides or shows what a rule matches. Of several rules, the last that matches wins. */
export class Visibility extends Transform {
  constructor(
    private readonly enabled: boolean,
    private readonly rule: VisibilityRule,
  ) {
    super();
  }

  protected override list<Kind extends ListKind>(kind: Kind, items: readonly Components[Kind][]): Components[Kind][] {
    return items.map((item) => this.mark(kind, item, keyOf(kind, item)));
  }

  protected override async get<Kind extends ListKind>(
    kind: Kind,
    key: string,
    next: Next<Components[Kind]>,
    version?: VersionSpec,
  ): Found<Components[Kind]> {
    const found = await next(key, version);
    return found && this.mark(kind, found, key);
  }

  private mark<Item extends AnyComponent>(kind: ListKind, item: Item, asked: string): Item {
    return this.matches(kind, item, asked) ? { ...item, hidden: !this.enabled } : item;
  }

  private matches(kind: ListKind, item: AnyComponent, asked: string): boolean {
    const { names, keys, version, tags, kinds, where, matchAll } = this.rule;
    if (matchAll) return true;
    if (kinds && !kinds.includes(kind)) return false;
    const key = keyOf(kind, item);
    const verdicts = [
      kinds && true,
      names?.some((name) => name === key || name === asked || name === item.definition.name),
      keys?.includes(`${KEY_PREFIXES[kind]}:${key}@${item.version ?? ''}`),
      version && item.version !== undefined && version.matches(item.version),
      tags?.some((tag) => item.tags?.includes(tag)),
      where?.(item, asked),
    ];
    return verdicts.includes(true) && !verdicts.includes(false);
  }
}
