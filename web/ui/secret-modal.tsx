import type { ReactNode } from 'react';
import { Copyable } from './copy';
import { Modal } from './modal';

export function SecretModal({ title, secret, close }: { title: string; secret: string; close: () => void }): ReactNode {
  return (
    <Modal title={title} close={close}>
      <div className="stack">
        <p className="soft">It is shown only this once, so save it now.</p>
        <Copyable text={secret} label="Copy it" />
        <footer>
          <button type="button" className="primary" onClick={close}>
            Done
          </button>
        </footer>
      </div>
    </Modal>
  );
}
