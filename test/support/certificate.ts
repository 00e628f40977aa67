import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.ts';

/** The paths of a new certificate for 127.0.0.1 and mcp.invalid, which is its own issuer, and of its key. */
export function selfSignedCertificate({ home }: Sandbox) {
  const [cert, key] = [join(home, 'cert.pem'), join(home, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test';
  const files = ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:mcp.invalid', '-out', cert, '-keyout', key];
  execFileSync('openssl', [...request.split(' '), ...files], { stdio: 'ignore' });
  return { cert, key };
}
