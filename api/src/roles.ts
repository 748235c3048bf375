export const KEY_ROLES = ['agent', 'runner', 'approver', 'ci', 'metrics'] as const;
export const USER_ROLES = ['member', 'admin'] as const;
export const ROLES = [...KEY_ROLES, ...USER_ROLES] as const;

export type KeyRole = (typeof KEY_ROLES)[number];
export type UserRole = (typeof USER_ROLES)[number];
export type Role = (typeof ROLES)[number];
