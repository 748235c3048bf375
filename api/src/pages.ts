/** The editor's addresses that the gateway links to. A token is in the fragment, which reaches no server log. */
export const pagePaths = {
  run: (id: string) => `/runs/${id}`,
  approval: (id: string) => `/approvals/${id}`,
  workflow: (name: string) => `/workflows/${encodeURIComponent(name)}`,
  join: (token: string) => `/join#${token}`,
};
