import { z } from 'zod';
import { ROLES, USER_ROLES } from '../roles.ts';
import { byId, id, label, listPage, ok, paging } from '../schemas/common.ts';
import {
  auditEntry,
  email,
  invitation,
  issuedInvitation,
  issuedApiKey,
  apiKey,
  currentCredential,
  newApiKey,
  password,
  setupCode,
  signInResult,
  user,
} from '../schemas/people.ts';
import { ADMINS, PEOPLE, type RouteTable } from './route.ts';

export const peopleRoutes = {
  'GET /api/setup': {
    summary: 'Whether the first admin has yet to be created',
    access: 'public',
    response: z.object({ needed: z.boolean() }),
  },
  'POST /api/invitations/inspect': {
    summary: 'What a setup, invitation or password-reset link is for',
    access: 'public',
    body: z.object({ token: id }),
    response: invitation,
  },
  'POST /api/invitations/accept': {
    summary: 'Use such a link, once, and sign in',
    access: 'public',
    body: z.object({ token: id, email: email.optional(), name: label.optional(), password }),
    response: signInResult,
  },
  'POST /api/sign-in': {
    summary: 'Sign in',
    access: 'public',
    body: z.object({ email, password: z.string().min(1).max(200) }),
    response: signInResult,
  },
  'POST /api/sign-out': { summary: 'End this sign-in', access: PEOPLE, response: ok },
  'GET /api/me': { summary: 'Whose credential this is', access: ROLES, response: currentCredential },
  'POST /api/me/password': {
    summary: 'Change your password, which ends your other sign-ins',
    access: PEOPLE,
    body: z.object({ current: z.string().min(1).max(200), password }),
    response: signInResult,
  },
  'GET /api/users': { summary: 'List users', access: ADMINS, query: paging, response: listPage(user) },
  'PATCH /api/users/:id': {
    summary: 'Change a user. This ends the links, keys and sign-ins that they may no longer have.',
    access: ADMINS,
    params: byId,
    body: z.strictObject({ name: label, role: z.enum(USER_ROLES), disabled: z.boolean() }).partial(),
    response: user,
  },
  'POST /api/users/:id/reset': {
    summary: 'Make a link with which the user sets a new password',
    access: ADMINS,
    params: byId,
    response: issuedInvitation,
  },
  'GET /api/invitations': {
    summary: 'List open invitations',
    access: ADMINS,
    query: paging,
    response: listPage(invitation),
  },
  'POST /api/invitations': {
    summary: 'Invite someone',
    access: ADMINS,
    body: z.object({ email, role: z.enum(USER_ROLES).default('member') }),
    response: issuedInvitation,
  },
  'DELETE /api/invitations/:id': {
    summary: 'Withdraw an invitation',
    access: ADMINS,
    params: byId,
    response: ok,
  },
  'GET /api/keys': {
    summary: "List your keys, or as an admin everyone's",
    access: PEOPLE,
    query: paging,
    response: listPage(apiKey),
  },
  'POST /api/keys': {
    summary: 'Make a key. Members can make only agent keys.',
    access: PEOPLE,
    body: newApiKey,
    response: issuedApiKey,
  },
  'POST /api/setup-codes': {
    summary: 'Make an agent key that a one-time code fetches, so that no command line holds the key itself',
    access: PEOPLE,
    body: z.strictObject({ name: label }),
    response: setupCode,
  },
  'POST /api/setup-codes/redeem': {
    summary: 'Exchange such a code for its key, once',
    access: 'public',
    body: z.object({ code: id }),
    response: z.object({ key: z.string() }),
  },
  'GET /api/keys/:id': { summary: 'Read a key', access: PEOPLE, params: byId, response: apiKey },
  'DELETE /api/keys/:id': { summary: 'Revoke a key', access: PEOPLE, params: byId, response: ok },
  'GET /api/audit': {
    summary: 'Who published, approved or changed what, newest first',
    access: ADMINS,
    query: paging,
    response: listPage(auditEntry),
  },
} satisfies RouteTable;
