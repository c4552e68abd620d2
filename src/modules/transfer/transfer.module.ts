import { Module } from '@nestjs/common';
import { LimitsModule } from '../../common/limits/limits.module.js';
import { SecretsModule } from '../../common/secrets.js';
import { Chores } from '../../common/storage/chores.js';
import { AbuseModule, ScreeningModule } from '../abuse/index.js';
import { AnalyticsApiModule, ClickReadingModule } from '../analytics/index.js';
import { DomainsModule, LinkMakingModule, LinkWritingModule } from '../links/index.js';
import { UsersModule } from '../users/index.js';
import { WebhooksModule } from '../webhooks/index.js';
import { ExportsController } from './export/exports.controller.js';
import { LinkExport } from './export/link-export.js';
import { ImportWorker } from './import/import-worker.js';
import { ImportsController } from './import/imports.controller.js';
import { RowImporter } from './import/row-importer.js';
import { Stager } from './import/stager.js';
import { MoveController } from './move/move.controller.js';
import { Packer } from './move/packer.js';
import { Unpacker } from './move/unpacker.js';
import { ImportStore } from './storage/import-store.js';

@Module({ providers: [ImportStore], exports: [ImportStore] })
export class TransferModule {}

const SHARED = [ClickReadingModule, LinkWritingModule, TransferModule, UsersModule];

@Module({
  imports: [...SHARED, AbuseModule, AnalyticsApiModule, LimitsModule, WebhooksModule],
  controllers: [ImportsController, ExportsController, MoveController],
  providers: [LinkExport, Packer, Stager, Unpacker],
})
export class TransferApiModule {}

@Module({
  imports: [...SHARED, AbuseModule, DomainsModule, LinkMakingModule, ScreeningModule, SecretsModule],
  providers: [Chores, ImportWorker, RowImporter],
})
export class TransferWorkerModule {}
