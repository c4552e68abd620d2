export {
  AnalyticsApiModule,
  AnalyticsWorkerModule,
  ClickReadingModule,
  ClickRecordingModule,
} from './analytics.module.js';
export { ClickEraser } from './click-eraser.js';
export { ClickPresenter } from './clicks/click-presenter.js';
export { DaySealer } from './day-sealer.js';
export { ClickRecorder } from './recording/click-recorder.js';
export { ClickExport } from './storage/click-export.js';
export { ClickTail, type Arrival, type TailPosition } from './storage/click-tail.js';
export { ClickTransfer, type ClickRows } from './storage/click-transfer.js';
export { ReportStore } from './storage/report-store.js';
