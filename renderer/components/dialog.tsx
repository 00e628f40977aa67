import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { IconButton } from './button.tsx';
import { cx } from './class-names.ts';
import { recoverFocus } from './focus.ts';

const SIZES = { small: 'w-[440px]', medium: 'w-[620px]', large: 'h-[min(80vh,760px)] w-[960px]' };

interface DialogProps {
  title: string;
  onClose: () => void;
  size?: keyof typeof SIZES;
  /** Buttons, right-aligned, the main one last. */
  footer?: ReactNode;
  /** The content reaches the edges and does its own scrolling. */
  flush?: boolean;
  children: ReactNode;
}

let lastOpener: Element | null = null;

/** A dialog that takes another's place inherits its opener. */
function findOpener(): Element | null {
  const focused = document.activeElement;
  if (focused !== document.body && !focused?.closest('[role=dialog]')) lastOpener = focused;
  return lastOpener;
}

/** For `onCloseAutoFocus`: Radix gives the focus back only to a trigger of its own. */
export function useRefocus(): () => void {
  const [opener] = useState(findOpener);
  return () => {
    if (document.activeElement === document.body && opener instanceof HTMLElement) opener.focus();
    recoverFocus();
  };
}

/** This Escape is meant for an input method, or for a viewer's find bar. */
function keepOpen(event: KeyboardEvent): void {
  if (event.isComposing || (event.target as Element).matches('[role=search] input')) event.preventDefault();
}

/** A modal dialog, open for as long as it is mounted. A click outside does not close it, so no input is lost. */
export function Dialog({ title, onClose, size = 'medium', footer, flush, children }: DialogProps): ReactNode {
  const refocus = useRefocus();
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-10 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onCloseAutoFocus={refocus}
          onEscapeKeyDown={keepOpen}
          onInteractOutside={(event) => event.preventDefault()}
          className={cx(
            'fixed inset-x-0 top-[8vh] z-10 mx-auto flex max-h-[84vh] max-w-[94vw] flex-col overflow-hidden rounded-xl border bg-surface shadow-2xl outline-none',
            SIZES[size],
          )}
        >
          <Radix.Title className="shrink-0 truncate border-b py-3 pr-12 pl-4 font-semibold text-lg">
            {title}
          </Radix.Title>
          <div className={cx('flex min-h-0 flex-1 flex-col', !flush && 'gap-3 overflow-auto p-4')}>{children}</div>
          {footer && <div className="flex items-center justify-end gap-2 border-t px-4 py-3">{footer}</div>}
          <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-3 right-3" />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
