const encode = encodeURIComponent;

export const paths = {
  workflow: (name: string) => `/workflows/${encode(name)}`,
  insights: (name: string) => `/workflows/${encode(name)}/insights`,
  start: (name: string) => `/start/${encode(name)}`,
  runsOf: (name: string) => `/runs?workflow=${encode(name)}`,
  run: (id: string) => `/runs/${encode(id)}`,
  approval: (id: string) => `/approvals/${encode(id)}`,
};
