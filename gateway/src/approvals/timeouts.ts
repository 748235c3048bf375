import type { ApprovalRequest } from '@statewright/api';
import { Alarms } from '../alarms.ts';
import type { Services } from '../services.ts';
import { expireApproval } from './handlers.ts';
import { approvalTable, toApprovalView } from './records.ts';

/** Ends approvals when their time is up, also those that were asked for before this start. */
export async function watchApprovalTimeouts(services: Services): Promise<void> {
  const { store, runs, bus, links } = services;
  const alarms = new Alarms(services);

  function scheduleExpiry({ approval_id, run_id, status, expires_at }: ApprovalRequest): void {
    if (status !== 'pending' || !expires_at) return;
    alarms.set(
      approval_id,
      Date.parse(expires_at),
      async () => (await runs.find(run_id)) && expireApproval(services, run_id),
    );
  }

  // The timer is set before the commit, because a commit may succeed although its reply is lost.
  runs.listenBeforeCommit(({ approvals }) => approvals.forEach(scheduleExpiry));
  bus.listen((event) => {
    if (event.type === 'approval' && event.approval.status !== 'pending')
      alarms.clear(event.approval.approval_id);
  });
  for (const approval of await store.all(approvalTable, [['status', '=', 'pending']]))
    scheduleExpiry(toApprovalView(links, approval));
}
