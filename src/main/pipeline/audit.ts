import type { Audit } from '../../shared/audit.js';
import type { LeftOut, Problem } from '../../shared/records.js';
import type { Examined } from './examine.js';
import { type RepoOptions, withRepo } from './with-repo.js';

interface AuditRepoOptions extends RepoOptions {
  /** Mock-only tests gate too. */
  strict?: boolean;
}

export interface Audited extends Examined, Audit {
  /** The files and folders that may hold a test or an assertion that was not seen. */
  unread: Problem[];
  leftOut: LeftOut[];
}

export function auditRepo({ strict, audit = {}, ...options }: AuditRepoOptions): Promise<Audited> {
  return withRepo({ ...options, audit }, async (store, examined) => {
    const { name, problems, leftOut } = examined.record;
    const unread = problems.filter(({ hidesTests }) => hidesTests);
    return { ...examined, ...(await store.audit(name, { strict })), unread, leftOut };
  });
}
