import type { ApprovalStatus } from '@statewright/api';
import type { Tone } from '../ui/tone.ts';

export const APPROVAL_STATUSES: Record<ApprovalStatus, { label: string; tone: Tone }> = {
  pending: { label: 'Waiting', tone: 'waiting' },
  approved: { label: 'Approved', tone: 'success' },
  rejected: { label: 'Rejected', tone: 'danger' },
  expired: { label: 'Expired', tone: 'neutral' },
  withdrawn: { label: 'Withdrawn by the agent', tone: 'neutral' },
  voided: { label: 'Void: the run changed', tone: 'neutral' },
};
