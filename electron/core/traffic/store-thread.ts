import { Worker } from 'node:worker_threads';
import { type Failure, PatchbayError } from '../../../shared/errors.ts';
import { builtScript, dataPath } from '../paths.ts';
import type { Store } from './store.ts';

export interface StoreRequest {
  method: keyof Store;
  args: unknown[];
}

export type StoreReply = { value: unknown; failure?: undefined } | { failure: Failure };

export function storePath(): string {
  return dataPath('history.db');
}

function valueOf(reply: StoreReply): unknown {
  if (reply.failure) throw new PatchbayError(reply.failure.code, reply.failure.message);
  return reply.value;
}

/** A `Store` in a worker thread, which starts on first use and keeps the process alive only while it has work. */
export class StoreThread {
  private worker?: Worker;
  /** The worker answers in order. */
  private readonly waiting: ((reply: StoreReply) => void)[] = [];

  constructor(private readonly path: string) {}

  call<Method extends keyof Store>(
    method: Method,
    ...args: Parameters<Store[Method]>
  ): Promise<ReturnType<Store[Method]>> {
    return new Promise<StoreReply>((resolve) => {
      this.worker ??= this.start();
      this.worker.postMessage({ method, args } satisfies StoreRequest);
      this.worker.ref();
      this.waiting.push(resolve);
    }).then(valueOf) as Promise<ReturnType<Store[Method]>>;
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    await this.call('close');
    this.worker = undefined;
    await worker.terminate();
  }

  private start(): Worker {
    const worker = new Worker(builtScript('traffic-store'), {
      workerData: this.path,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    worker.on('message', (reply: StoreReply) => {
      this.waiting.shift()?.(reply);
      if (this.waiting.length === 0) worker.unref();
    });
    worker.on('error', (error: Error) => {
      this.worker = undefined;
      const failure: Failure = {
        code: 'internal',
        message: `The thread that uses ${this.path} failed: ${error.message}`,
      };
      for (const resolve of this.waiting.splice(0)) resolve({ failure });
    });
    return worker;
  }
}
