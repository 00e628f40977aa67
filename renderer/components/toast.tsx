import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import { Button, IconButton } from './button.tsx';
import { cx } from './class-names.ts';

interface Toast {
  message: string;
  failed?: boolean;
  /** Until it is dismissed. */
  stays?: boolean;
  action?: { label: string; run: () => unknown };
}

const MOST_SHOWN = 4;
const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== gone) }));
}

export function toast(message: string, options: Omit<Toast, 'message'> = {}): void {
  const added = { message, ...options };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => !shown.stays || shown.message !== message), added].slice(-MOST_SHOWN),
  }));
  if (!added.stays) setTimeout(() => dismiss(added), added.action || added.failed ? 15_000 : 3000);
}

/** For work that an event handler starts: a failure becomes a toast. */
export function attempt(work: unknown): void {
  Promise.resolve(work).catch((error: unknown) => toast(messageOf(error), { failed: true }));
}

/** Beside the sidebar, clear of its rows and of the main buttons at the lower right. */
export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div
      aria-live="polite"
      className="pointer-events-auto fixed bottom-9 left-[clamp(212px,17vw,252px)] z-30 flex flex-col items-start gap-2"
    >
      {toasts.map((shown, index) => (
        <div
          key={index}
          role={shown.failed ? 'alert' : 'status'}
          className="flex max-w-lg items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-lg"
        >
          <span className={cx('wrap-anywhere line-clamp-6 whitespace-pre-line', shown.failed && 'text-bad')}>
            {shown.message}
          </span>
          {shown.action && (
            <Button
              size="small"
              onClick={() => {
                dismiss(shown);
                attempt(shown.action?.run());
              }}
            >
              {shown.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}
