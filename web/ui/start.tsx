import 'virtual:palette.css';
import '../styles/base.css';
import '../styles/controls.css';
import '../styles/layout.css';
import '../styles/links.css';
import { CSPProvider } from '@base-ui/react/csp-provider';
import { QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { queries } from '../api/queries';
import { keepFocus } from './focus';
import { Toasts } from './toasts';

export function start(application: ReactNode): void {
  keepFocus();
  createRoot(document.getElementById('app') ?? document.body).render(
    <CSPProvider disableStyleElements>
      <QueryClientProvider client={queries}>
        <Router base="/app">{application}</Router>
        <Toasts />
      </QueryClientProvider>
    </CSPProvider>,
  );
}
