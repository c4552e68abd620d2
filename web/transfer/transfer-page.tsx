import type { ReactNode } from 'react';
import { addressOf } from '../api/client';
import { Card } from '../ui/card';
import { DownloadLink } from '../ui/download-link';
import { Importer } from './importer';

export default function TransferPage(): ReactNode {
  return (
    <>
      <h1>Import and export</h1>
      <Card
        title="Import"
        about="From Bitly, Shlink, Dub, Kutt, YOURLS, Rebrandly, Short.io or a spreadsheet. Codes are kept, and nothing is overwritten."
      >
        <Importer />
      </Card>
      <Card
        title="Export"
        about="CSV opens in a spreadsheet. JSON Lines has everything, rules and password hashes too."
        action={
          <div className="row">
            <DownloadLink href={addressOf('/api/v1/exports/links', { format: 'csv' })}>CSV</DownloadLink>
            <DownloadLink href={addressOf('/api/v1/exports/links', { format: 'jsonl' })}>JSON Lines</DownloadLink>
          </div>
        }
      />
    </>
  );
}
