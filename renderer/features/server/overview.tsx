import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatMs, plural } from '../../../shared/format.ts';
import { isObject } from '../../../shared/json/value.ts';
import type { ConnectionInfo, LaunchDetails } from '../../../shared/mcp/connection.ts';
import { Badge } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { CodeBlock, Facts, Section } from '../../components/details.tsx';
import { invoke } from '../../ipc.ts';

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function Ping({ server }: { server: string }): ReactNode {
  const ping = useMutation({ mutationFn: () => invoke('servers.ping', { server }) });
  const error = ping.data?.ok === false ? ping.data.error : ping.error;
  return (
    <span className="flex items-baseline gap-2">
      <Button size="small" onClick={() => ping.mutate()}>
        Ping
      </Button>
      <span role="status" className={error ? 'text-bad' : undefined}>
        {error?.message ?? (ping.data && `Answered in ${formatMs(ping.data.latencyMs)}`)}
      </span>
    </span>
  );
}

function Capabilities({ capabilities }: Pick<ConnectionInfo, 'capabilities'>): ReactNode {
  const declared = Object.entries(capabilities);
  if (declared.length === 0) return 'None declared';
  return (
    <span className="flex flex-wrap gap-1.5">
      {declared.map(([name, options]) => {
        const flags = isObject(options) ? Object.keys(options).filter((flag) => options[flag]) : [];
        return <Badge key={name}>{flags.length > 0 ? `${name}: ${flags.join(', ')}` : name}</Badge>;
      })}
    </span>
  );
}

function Folded({ summary, children }: { summary: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit">{summary}</summary>
      <div className="mt-1.5">
        <CodeBlock>{children}</CodeBlock>
      </div>
    </details>
  );
}

function Process({ launch }: { launch: LaunchDetails }): ReactNode {
  const variables = Object.entries(launch.env).map(([name, value]) => `${name}=${value}`);
  return (
    <Section title="Process">
      <Facts
        rows={[
          ['Process id', launch.pid],
          ['Executable', <code key="executable">{launch.executable}</code>],
          ['Arguments', <code key="argv">{launch.argv.join(' ')}</code>],
          ['Working folder', <code key="cwd">{launch.cwd}</code>],
          [
            'Environment',
            <Folded key="env" summary={plural(variables.length, 'variable')}>
              {variables.join('\n')}
            </Folded>,
          ],
          [
            'Withheld',
            launch.withheld.length > 0 && (
              <Folded summary={`${plural(launch.withheld.length, 'variable')} that Patchbay has and did not pass on`}>
                {launch.withheld.join(' ')}
              </Folded>
            ),
          ],
        ]}
      />
    </Section>
  );
}

export function Overview({ server, info }: { server: string; info: ConnectionInfo }): ReactNode {
  const { serverInfo = {} } = info;
  const stages = Object.entries(info.stageMs).map(([stage, ms]) => `${stage} ${formatMs(ms)}`);
  return (
    <div className="grid flex-1 grid-cols-[repeat(auto-fit,minmax(26rem,1fr))] content-start gap-x-10 gap-y-6 overflow-auto p-4">
      <Section title="Server">
        <Facts
          rows={[
            ['Name', textOf(serverInfo.name) ?? 'Not given'],
            ['Title', textOf(serverInfo.title)],
            ['Version', textOf(serverInfo.version)],
            ['Description', textOf(serverInfo.description)],
            ['Capabilities', <Capabilities key="capabilities" capabilities={info.capabilities} />],
          ]}
        />
      </Section>
      <Section title="Connection">
        <Facts
          rows={[
            ['Transport', info.transport],
            ['Address', info.url && <code>{info.url}</code>],
            ['Protocol version', info.protocolVersion],
            ['Negotiation', info.negotiation],
            ['Start-up', stages.join(' · ')],
            ['Round trip', <Ping key="ping" server={server} />],
          ]}
        />
      </Section>
      {info.launch && <Process launch={info.launch} />}
      {info.instructions && (
        <Section title="Instructions">
          <p className="wrap-anywhere whitespace-pre-wrap">{textOf(info.instructions)}</p>
        </Section>
      )}
    </div>
  );
}
