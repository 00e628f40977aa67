/** A toolset can stand wherever a server's name does, as `toolset:NAME`. */
const PREFIX = 'toolset:';

export function toolsetReference(toolset: string): string {
  return PREFIX + toolset;
}

/** The toolset that a server's name refers to, if it is such a reference. */
export function toolsetIn(server: string): string | undefined {
  return server.startsWith(PREFIX) ? server.slice(PREFIX.length) : undefined;
}
