import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

export function DownloadLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a className="button" href={href} download>
      <Download /> {children}
    </a>
  );
}
