/** The smallest workflow that waits for a person. */
export const GATE_WORKFLOW = {
  id: 'gate',
  initial: 'working',
  states: {
    working: {
      allowed_tools: ['Read'],
      on: { SHIP: { target: 'shipped', requires_approval: true, approval_message: 'Ship it?' } },
    },
    shipped: { type: 'final' },
  },
};

/** Starts a run of GATE under a new key and takes it to its approval. */
export async function waitAtGate(gateway, data = {}) {
  await gateway.publish('gate', GATE_WORKFLOW);
  const key = await gateway.makeKey();
  const { run_id } = await gateway.tool(key, 'load_workflow', { name: 'gate' });
  const { approval_id } = await gateway.tool(key, 'transition', { event: 'SHIP', data });
  return { key, run_id, approval_id };
}

export const decideApproval = (gateway, approval_id, status = 'approved') =>
  gateway.api('POST', '/api/approval-callback', { approval_id, status });
