import { PatchbayError } from '../../../shared/errors.ts';
import type { ListKind } from '../../../shared/mcp/types.ts';
import { type Components, keyOf, NOUNS } from './components.ts';
import {
  definePrompt,
  defineResource,
  defineResourceTemplate,
  defineTool,
  type PromptSpec,
  type ResourceSpec,
  type ToolSpec,
} from './define.ts';
import { Provider } from './provider.ts';
import type { Schema } from './schema.ts';

export interface LocalOptions {
  name?: string;
  /** What happens when a name and version are added twice. `warn` replaces, and reports a problem. */
  onDuplicate?: 'error' | 'warn' | 'replace' | 'ignore';
}

/** A bare named function stands for a spec that has nothing else. */
export type ToolSource<Input extends Schema | undefined> = ToolSpec<Input> | ToolSpec['run'];
export type ResourceSource = ResourceSpec | ResourceSpec['read'];
export type PromptSource<Input extends Schema | undefined> = PromptSpec<Input> | PromptSpec['render'];

interface Shelf<Item> {
  versions: Map<string, Item[]>;
  /** Frozen, so that look-ups index it. */
  snapshot?: readonly Item[];
}

/** Components that are registered in code. */
export class LocalProvider extends Provider {
  readonly #onDuplicate: LocalOptions['onDuplicate'];
  readonly #shelves: { [Kind in ListKind]: Shelf<Components[Kind]> } = {
    tools: { versions: new Map() },
    resources: { versions: new Map() },
    resourceTemplates: { versions: new Map() },
    prompts: { versions: new Map() },
  };

  constructor({ name, onDuplicate = 'error' }: LocalOptions = {}) {
    super(name);
    this.#onDuplicate = onDuplicate;
  }

  addTool<Input extends Schema | undefined = undefined>(tool: ToolSource<Input>): this {
    return this.add('tools', typeof tool === 'function' ? defineTool({ run: tool }) : defineTool(tool));
  }

  addResource(resource: ResourceSource): this {
    const spec = typeof resource === 'function' ? { read: resource } : resource;
    return spec.uri?.includes('{')
      ? this.add('resourceTemplates', defineResourceTemplate({ ...spec, uri: spec.uri }))
      : this.add('resources', defineResource(spec));
  }

  addPrompt<Input extends Schema | undefined = undefined>(prompt: PromptSource<Input>): this {
    return this.add('prompts', typeof prompt === 'function' ? definePrompt({ render: prompt }) : definePrompt(prompt));
  }

  add<Kind extends ListKind>(kind: Kind, component: Components[Kind]): this {
    const key = keyOf(kind, component);
    const label = `The ${NOUNS[kind]} "${key}"`;
    const present = this.#shelves[kind].versions.get(key) ?? [];
    if (present.some(({ version }) => (version === undefined) !== (component.version === undefined))) {
      throw new PatchbayError('conflict', `${label} cannot be both versioned and unversioned.`);
    }
    const others = present.filter(({ version }) => version !== component.version);
    if (others.length < present.length) {
      if (this.#onDuplicate === 'ignore') return this;
      if (this.#onDuplicate === 'error') throw new PatchbayError('conflict', `${label} has already been added.`);
      if (this.#onDuplicate === 'warn') {
        this.report({ code: 'collision', key, message: `${label} was added twice; the later one is served.` });
      }
    }
    this.#shelves[kind].versions.set(key, [...others, component]);
    return this.#changed(kind);
  }

  /** Removes every version. */
  remove(kind: ListKind, key: string): this {
    return this.#shelves[kind].versions.delete(key) ? this.#changed(kind) : this;
  }

  protected override load<Kind extends ListKind>(kind: Kind): readonly Components[Kind][] {
    const shelf: Shelf<Components[Kind]> = this.#shelves[kind];
    return (shelf.snapshot ??= Object.freeze([...shelf.versions.values()].flatMap((versions) => versions)));
  }

  #changed(kind: ListKind): this {
    this.#shelves[kind].snapshot = undefined;
    this.emit('listChanged', kind);
    return this;
  }
}
