import type { RemoteServerConfig } from '../../../shared/config/server-config.ts';
import { StdioLink } from './stdio-link.ts';
export class HttpLink extends StdioLink {
  constructor(_config: RemoteServerConfig, _auth: unknown) {
    super(undefined as never);
    throw new Error('Remote servers are not supported yet.');
  }
}
