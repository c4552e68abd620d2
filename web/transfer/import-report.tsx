import type { ReactNode } from 'react';
import { addressOf, type Schemas } from '../api/client';
import { Figure } from '../ui/figure';
import { count, number } from '../ui/format';
import { Table } from '../ui/table';

const LISTED = 100;

export function ImportReport({ job, children }: { job: Schemas['Import']; children: ReactNode }): ReactNode {
  const { state, dry_run: isPreview, rows, rows_done, errors } = job;
  const headings = isPreview
    ? { running: 'Trying the file', done: 'Preview: nothing has been changed yet', failed: 'The preview failed' }
    : { running: 'Importing', done: 'The import is done', failed: 'The import stopped' };
  const figures = {
    [isPreview ? 'New' : 'Imported']: job.imported,
    'Already here': job.skipped,
    [isPreview ? 'Would fail' : 'Failed']: job.failed,
  };
  return (
    <div className="stack">
      <h3 aria-live="polite">{headings[state]}</h3>
      {state === 'running' && (
        <label className="field">
          <progress value={rows_done} max={rows} />
          <small>
            {number(rows_done)} of {count(rows, 'row')}. {!isPreview && 'It goes on if you leave this page.'}
          </small>
        </label>
      )}
      {job.failure && <p className="notice alarm">{job.failure}</p>}
      <dl className="figures part">
        {Object.entries(figures).map(([name, value]) => (
          <Figure key={name} name={name} value={value} />
        ))}
      </dl>
      <ul className="row wrap" aria-label="How the columns were read">
        {Object.entries(job.columns).map(([name, meaning]) => (
          <li key={name} className={meaning ? 'badge accent' : 'badge'}>
            <span className="clip">
              {name} → {meaning ?? 'left out'}
            </span>
          </li>
        ))}
      </ul>
      <div className="row wrap">
        {children}
        {state !== 'running' && (
          <a className="button" href={addressOf('/api/v1/imports/{id}/results', {}, job.id)} download>
            Download the result of every row
          </a>
        )}
      </div>
      <Table
        rows={errors.slice(0, LISTED)}
        columns={{ Line: ({ line }) => number(line), 'What is wrong': ({ detail }) => detail }}
      />
      {errors.length > LISTED && <p className="soft">These are the first {LISTED}. The download has all.</p>}
    </div>
  );
}
