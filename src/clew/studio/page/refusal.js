/** An error whose message is for the user. Its `remedy`, if any, is { label, run }. */
export class Refusal extends Error {
  constructor(message, { isGone = false, remedy = null } = {}) {
    super(message);
    Object.assign(this, { isGone, remedy });
  }
}
