import { z } from 'zod';
import type { Offer, OfferPage, Recipe } from '../registry/offer.ts';
import { call } from './define.ts';

const file = z.object({ path: z.string() });

export const registry = {
  /** The registry that was searched last. Empty means the official one. */
  address: call(z.void()).returns<string>(),
  /** Stops the search before it, if that still runs. */
  search: call(
    z.object({ registry: z.string(), query: z.string(), cursor: z.string().optional() }),
  ).returns<OfferPage>(),
  stopSearch: call(z.void()).returns(),
  /** Whether a file is a `server.json` or a bundle. */
  isPackage: call(file).returns<boolean>(),
  readPackage: call(file).returns<Offer>(),
  /** Undefined if the user cancelled. */
  choosePath: call(z.object({ kind: z.enum(['file', 'folder']) })).returns<string | undefined>(),
  add: call(
    z.object({
      name: z.string(),
      recipe: z.custom<Recipe>(),
      answers: z.array(z.array(z.string())),
      bundle: file.extend({ folder: z.string() }).optional(),
    }),
  ).returns(),
};
