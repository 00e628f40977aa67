import { type CallRequest, paramsOf } from '../../../shared/calls/call-request.ts';
import { maskSecrets } from '../../../shared/config/secrets.ts';
import type { KnownSecret } from '../../../shared/config/server-config.ts';
import { PatchbayError, toFailure } from '../../../shared/errors.ts';
import { isObject, type JsonObject } from '../../../shared/json/value.ts';
import type { ConnectionEvidence, LaunchDetails } from '../../../shared/mcp/connection.ts';
import type { ListItems, Listing, ListKind } from '../../../shared/mcp/types.ts';
import type { ServerState } from '../../../shared/pool/server-state.ts';
import { MCPClient } from '../client/mcp-client.ts';
import type { RequestOptions } from '../client/options.ts';
import { wireTextOf } from '../client/wire-text.ts';
import { Redactor } from '../traffic/redactor.ts';
import type { Pool } from './pool.ts';

function maskLaunch<Holder extends { launch?: LaunchDetails }>(holder: Holder): Holder {
  if (!holder.launch) return holder;
  const env = Object.entries(holder.launch.env).map(([name, value]) => [name, maskSecrets(value, name)]);
  return { ...holder, launch: { ...holder.launch, env: Object.fromEntries(env) } };
}

/** One attempt to connect to a server, and the connection that came of it. It never connects a second time. */
export class Connection {
  state: ServerState = { status: 'connecting' };
  readonly ready: Promise<MCPClient>;
  readonly #startedWith: string;
  readonly #lists = new Map<ListKind, Promise<Listing<ListItems[ListKind]>>>();
  #client?: MCPClient;
  #secrets: KnownSecret[] = [];
  #isClosed = false;

  constructor(
    private readonly server: string,
    private readonly pool: Pool,
  ) {
    this.#startedWith = this.#entryText();
    this.ready = this.#open().catch((error: unknown) => {
      throw this.#fail(error);
    });
  }

  isOutdated(): boolean {
    return this.#entryText() !== this.#startedWith;
  }

  /** Brings the state up to date with the workspace. */
  followWorkspace(): void {
    const outdated = this.isOutdated();
    if (this.state.status === 'connected' && this.state.outdated !== outdated) this.#enter({ ...this.state, outdated });
  }

  list<Kind extends ListKind>(kind: Kind): Promise<Listing<ListItems[Kind]>> {
    if (!this.#lists.has(kind)) this.#lists.set(kind, this.#read(kind));
    return this.#lists.get(kind) as Promise<Listing<ListItems[Kind]>>;
  }

  forget(kind: ListKind): void {
    this.#lists.delete(kind);
    this.pool.emit('listChanged', this.server, kind);
  }

  async call(request: CallRequest, options?: RequestOptions): Promise<JsonObject> {
    const params = paramsOf(request);
    const client = await this.ready;
    const startedAt = Date.now();
    const start = performance.now();
    const record = (reply: unknown, failure?: PatchbayError): void =>
      this.pool.options.recorder?.recordCall({
        workspace: this.pool.workspace.path,
        secrets: this.#secrets,
        request,
        startedAt,
        ms: performance.now() - start,
        replyText: isObject(reply) ? wireTextOf(reply) : undefined,
        failure: failure && toFailure(failure),
      });
    try {
      const result = await client.request(request.method, params, options);
      record(result);
      return result;
    } catch (error) {
      // A server's own error is its answer, and is passed on as sent.
      const failure = error instanceof PatchbayError && error.code === 'protocol' ? error : this.#redacted(error);
      record(failure.data, failure);
      throw failure;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#client?.close();
  }

  async #open(): Promise<MCPClient> {
    const { server, pool } = this;
    const { recorder, onInput, clientOptions } = pool.options;
    const start = performance.now();
    const { config, secrets } = await pool.workspace.resolve(server);
    if (this.#isClosed) throw new PatchbayError('cancelled', `"${server}" was disconnected.`);
    this.#secrets = secrets;
    const client = new MCPClient(config, {
      tap: recorder?.tap({ workspace: pool.workspace.path, server, secrets }),
      onInput: onInput && ((request, signal) => onInput(server, request, signal)),
      ...clientOptions?.(server, config),
    });
    this.#client = client;
    client.on('close', (error) => error && this.#fail(error));
    client.on('listChanged', (kind) => this.forget(kind));
    client.on('resourceUpdated', (uri) => pool.emit('resourceUpdated', server, uri));
    client.on('log', (message) => pool.emit('log', server, message));
    const info = maskLaunch(new Redactor(secrets).value(await client.connect()));
    const readyMs = performance.now() - start;
    this.#enter({ status: 'connected', info, readyMs, counts: {}, outdated: this.isOutdated() });
    return client;
  }

  async #read(kind: ListKind): Promise<Listing<ListItems[ListKind]>> {
    try {
      const listing = await (await this.ready).list(kind);
      if (this.state.status === 'connected') {
        this.#enter({ ...this.state, counts: { ...this.state.counts, [kind]: listing.items.length } });
      }
      return listing;
    } catch (error) {
      this.#lists.delete(kind);
      throw this.#redacted(error);
    }
  }

  #entryText(): string {
    return JSON.stringify(this.pool.workspace.snapshot.servers.find(({ name }) => name === this.server)?.config);
  }

  #redacted(error: unknown): PatchbayError {
    const { code, message, data } = new Redactor(this.#secrets).value(toFailure(error));
    return new PatchbayError(code, message, {
      data: isObject(data) ? maskLaunch<Partial<ConnectionEvidence>>(data) : data,
    });
  }

  #fail(error: unknown): PatchbayError {
    const redacted = this.#redacted(error);
    this.#enter({ status: 'failed', failure: toFailure(redacted) });
    return redacted;
  }

  #enter(state: ServerState): void {
    if (this.#isClosed) return;
    this.state = state;
    this.pool.emit('state', this.server, state);
  }
}
