export { PatchbayError } from '../shared/errors.ts';
