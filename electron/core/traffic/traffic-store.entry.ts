/** The worker thread behind `StoreThread`. */
import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '../../../shared/errors.ts';
import { Store } from './store.ts';
import type { StoreReply, StoreRequest } from './store-thread.ts';

const store = new Store(workerData as string);

function answer({ method, args }: StoreRequest): StoreReply {
  try {
    return { value: (store[method] as (...args: unknown[]) => unknown).apply(store, args) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

parentPort?.on('message', (request: StoreRequest) => parentPort?.postMessage(answer(request)));
