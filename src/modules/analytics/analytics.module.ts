import { join } from 'node:path';
import { Module, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../../common/config/settings.js';
import { Lifecycle } from '../../common/lifecycle.js';
import { Log } from '../../common/log.js';
import { Chores } from '../../common/storage/chores.js';
import { DomainsModule, LinksWorkerModule, LinkWritingModule } from '../links/index.js';
import { UsersApiModule } from '../users/index.js';
import { AnalyticsController } from './analytics.controller.js';
import { Archiver } from './archiver.js';
import { ClickEraser } from './click-eraser.js';
import { ClickPresenter } from './clicks/click-presenter.js';
import { ClicksController } from './clicks/clicks.controller.js';
import { LiveClicks } from './clicks/live-clicks.js';
import { LiveController } from './clicks/live.controller.js';
import { DaySealer } from './day-sealer.js';
import { GetReportHandler } from './queries/get-report.js';
import { SearchLinksHandler } from './queries/search-links.js';
import { ClickEnricher } from './recording/click-enricher.js';
import { ClickRecorder } from './recording/click-recorder.js';
import { SpoolForwarder } from './recording/spool-forwarder.js';
import { ReportScope } from './report-scope.js';
import { Retention } from './retention.js';
import { LinkIndexer } from './search/link-indexer.js';
import { LinkListController } from './search/link-list.controller.js';
import { ArchiveSource } from './storage/archive-source.js';
import { ClickExport } from './storage/click-export.js';
import { ClickTail } from './storage/click-tail.js';
import { ClickTransfer } from './storage/click-transfer.js';
import { ErasedSubjects } from './storage/erased-subjects.js';
import { ErasureStore } from './storage/erasure-store.js';
import { LinkIndex } from './storage/link-index.js';
import { RankingStore } from './storage/ranking-store.js';
import { RawClickStore } from './storage/raw-click-store.js';
import { ReportStore } from './storage/report-store.js';
import { SealedDays } from './storage/sealed-days.js';
import { Spool } from './storage/spool.js';

@Module({
  providers: [
    {
      provide: Spool,
      inject: [Settings, Log],
      useFactory: ({ dataDir, spoolBytes }: Settings, log: Log) => Spool.open(join(dataDir, 'spool'), spoolBytes, log),
    },
    ClickEnricher,
    ClickRecorder,
    SpoolForwarder,
  ],
  exports: [ClickRecorder],
})
export class ClickRecordingModule implements OnModuleInit {
  constructor(
    private readonly recorder: ClickRecorder,
    private readonly forwarder: SpoolForwarder,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** They stop in reverse, so the forwarder's final round takes the recorder's final batch. */
  onModuleInit(): void {
    this.forwarder.start(this.lifecycle);
    this.recorder.start(this.lifecycle);
  }
}

const READING = [ClickPresenter, ClickTail, ClickTransfer, DaySealer, LinkIndex, SealedDays];

@Module({ imports: [LinkWritingModule], providers: READING, exports: READING })
export class ClickReadingModule {}

@Module({
  imports: [ClickReadingModule, DomainsModule, LinkWritingModule, UsersApiModule],
  controllers: [LinkListController, AnalyticsController, ClicksController, LiveController],
  providers: [
    ClickExport,
    LiveClicks,
    RankingStore,
    RawClickStore,
    ReportScope,
    ReportStore,
    GetReportHandler,
    SearchLinksHandler,
  ],
  exports: [ClickExport, ReportStore],
})
export class AnalyticsApiModule {}

@Module({
  imports: [ClickReadingModule, LinksWorkerModule],
  providers: [Chores, Retention, Archiver, ArchiveSource, ClickEraser, ErasedSubjects, ErasureStore, LinkIndexer],
  exports: [ClickEraser],
})
export class AnalyticsWorkerModule implements OnModuleInit {
  constructor(private readonly sealer: DaySealer) {}

  onModuleInit(): void {
    this.sealer.start();
  }
}
