import { NIL, v7 as uuid } from 'uuid';

export const ROLES = ['user', 'moderator', 'admin'] as const;

export type Role = (typeof ROLES)[number];

export interface User {
  readonly id: string;
  /** Starts at 1 and rises by one with every change. */
  readonly version: number;
  /** In lower case, and unique. */
  readonly email: string;
  readonly role: Role;
  /** `unlimited`, or one of KURZ_TIERS. */
  readonly tier: string;
  readonly createdAt: number;
  readonly passwordHash?: string;
  /** What the identity provider calls this user. */
  readonly subject?: string;
  readonly block?: { readonly reason: string; readonly at: number };
  /** The way back in for an operator, so it cannot be demoted, blocked or deleted. */
  readonly isFirstAdmin?: true;
  /** Set from the request to delete the account until its row is gone. */
  readonly isClosed?: true;
}

/** Stands for a caller without credentials. It is in no store, so nobody can reach the links that it owns. */
export const ANONYMOUS: User = { id: NIL, version: 1, email: '', role: 'user', tier: 'anonymous', createdAt: 0 };

export function newUser(email: string, createdAt: number): User {
  return { id: uuid(), version: 1, email: email.toLowerCase(), role: 'user', tier: 'standard', createdAt };
}

/** Each role includes those before it. */
export function hasRole(user: User, role: Role): boolean {
  return ROLES.indexOf(user.role) >= ROLES.indexOf(role);
}
