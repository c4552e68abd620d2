export { checkImportedCode } from './alias.js';
export { BulkRunner } from './bulk/bulk-runner.js';
export { BulkRoute } from './bulk/bulk-route.js';
export { DeleteLinksRequest, ItemReference, referenceOf } from './bulk/bulk.dto.js';
export { LinkLookup } from './cache/link-lookup.js';
export { canonicalize, foldersOf, type CanonicalUrl } from './canonical-url.js';
export { ClickLimits } from './click-limits.js';
export { CodeGenerator } from './code-generator.js';
export { DestinationScreen, HumanCheck, type FollowUp } from './creation-guards.js';
export { destinationPrefix, INDEXED_FOLDERS, withoutWww } from './destination-key.js';
export { DESTINATION, MAX_DESTINATION_LENGTH } from './destination.js';
export { DomainDirectory } from './domains/domain-directory.js';
export { hostOf, storedDomain } from './domains/domain-name.js';
export { DomainPresenter } from './domains/domain-presenter.js';
export { APP_FILES, DomainStore, type AppFiles, type Domain } from './domains/domain-store.js';
export { isOpenTo } from './domains/domains.js';
export { HistoryResponse, presentHistory } from './history/history.dto.js';
export { History, type Revision } from './history/history.js';
export { LinkEditor } from './link-editor.js';
export { LinkFieldRules, type LinkFields } from './link-fields.js';
export { LinkInserter } from './link-inserter.js';
export { EditLinkRequest } from './link-requests.dto.js';
export { LinkPresenter } from './link-presenter.js';
export { LinkPageResponse, LinkResponse, type BulkResponse } from './link-responses.dto.js';
export { ApiIfMatch, ApiLinkRoute, RequestedLink } from './link-route.js';
export * from './link.js';
export {
  DomainsModule,
  LinkMakingModule,
  LinksApiModule,
  LinksModule,
  LinksWorkerModule,
  LinkWritingModule,
} from './links.module.js';
export type { LinkReference } from './owned-links.js';
export { matchPath, pathOf } from './path-match.js';
export { GetLink } from './queries/get-link.js';
export { ListLinks } from './queries/list-links.js';
export { readLinks } from './read-links.js';
export { codeFrom } from './short-code.js';
export { LinkStore } from './storage/link-store.js';
export type { LinkWrite } from './storage/write-log.js';
export { foldTag, TAG } from './tags.js';
export { firstMatch, type VisitorFacts } from './targeting/rule.js';
export { pickVariant } from './targeting/variant.js';
export { WriteFollower, type SettledWrite } from './write-follower.js';
