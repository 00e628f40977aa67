import type { ReactNode } from 'react';
import type { CallRequest } from '../../../shared/calls/call-request.ts';
import type { Tool } from '../../../shared/mcp/types.ts';

export function CallActions(_props: { request: CallRequest | undefined; tool?: Tool }): ReactNode {
  return null;
}
