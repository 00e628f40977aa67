import { Ban, CircleAlert, type LucideIcon, TimerOff, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Body } from '../../../shared/document/body.ts';
import type { ErrorCode, Failure } from '../../../shared/errors.ts';
import type { Tone } from '../../components/badge.tsx';
import { Empty, Notice } from '../../components/states.tsx';
import { Diagnosis } from '../doctor/diagnosis.tsx';
import { DocumentViewer } from '../viewer/document-viewer.tsx';

const NOT_SENT = { label: 'Not sent', tone: 'bad', icon: CircleAlert } as const;

export const FAILURES: Record<ErrorCode, { label: string; tone: Tone; icon: LucideIcon }> = {
  protocol: { label: 'Protocol error', tone: 'bad', icon: CircleAlert },
  lost: { label: 'Connection lost', tone: 'bad', icon: Unplug },
  connect: { label: 'Could not connect', tone: 'bad', icon: Unplug },
  timeout: { label: 'Timed out', tone: 'warn', icon: TimerOff },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
  limit: { label: 'Over a limit', tone: 'bad', icon: CircleAlert },
  internal: { label: 'Failed', tone: 'bad', icon: CircleAlert },
  usage: NOT_SENT,
  config: NOT_SENT,
  conflict: NOT_SENT,
};

/** A call that gave no result. `body` is the server's error, if it sent one. */
export function FailureView({ server, failure, body }: { server: string; failure: Failure; body?: Body }): ReactNode {
  const { icon, label } = FAILURES[failure.code];
  if (failure.code === 'protocol') {
    return (
      <>
        <Notice tone="bad" className="my-1">
          <p className="line-clamp-6">{failure.message}</p>
        </Notice>
        {body !== undefined && <DocumentViewer body={body} name="error" />}
      </>
    );
  }
  if (failure.code === 'lost' || failure.code === 'connect') {
    return (
      <div className="-mx-3.5 min-h-0 flex-1 overflow-auto">
        <Diagnosis server={server} failure={failure} />
      </div>
    );
  }
  return (
    <Empty icon={icon} title={label}>
      {failure.message}
    </Empty>
  );
}
