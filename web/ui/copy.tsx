import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { copy } from './clipboard';
import { announce } from './toasts';

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const tell = (isCopied: boolean): void =>
    announce(isCopied ? 'Copied' : 'The browser does not allow copying here. Select the text instead.');
  return (
    <button type="button" className="icon" aria-label={label} title="Copy" onClick={() => void copy(text).then(tell)}>
      <Copy />
    </button>
  );
}

export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <span className="copyable">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </span>
  );
}
