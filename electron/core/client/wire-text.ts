const texts = new WeakMap<object, string>();

/** The whole JSON-RPC reply that a result object, or the `data` of a `protocol` error, came from. */
export function wireTextOf(result: unknown): string | undefined {
  return typeof result === 'object' && result !== null ? texts.get(result) : undefined;
}

export function keepWireText<Value extends object>(value: Value, text: string): Value {
  texts.set(value, text);
  return value;
}
