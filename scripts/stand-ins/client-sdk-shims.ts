/**
 * Built in place of the client SDK's Node shims, which load Ajv: a tenth of the time of a call from the command
 * line. Results pass through the SDK sealed and are checked by `shared/schema`, so its validator is never asked.
 */
export const CORS_IS_POSSIBLE = false;

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("The client SDK's validator is left out of the build. Pass `jsonSchemaValidator` to use one.");
  }
}
