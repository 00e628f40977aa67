/**
 * The bundle puts this in place of `@modelcontextprotocol/client/_shims`, whose validator would load Ajv on every
 * start. The SDK's client never validates for us, since results pass through it sealed.
 */
export const CORS_IS_POSSIBLE = false;

export class DefaultJsonSchemaValidator {}
