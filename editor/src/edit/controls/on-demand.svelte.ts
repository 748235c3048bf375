/** More options than this take long enough to build that every click on a state would be slower for it. */
const MAX_EAGER_OPTIONS = 30;

/** Holds back the options of a long `select` until someone reaches for it. Spread `handlers` on the element. */
export function createOnDemandOptions(getCount: () => number) {
  let reached = $state(false);
  const reach = () => (reached = true);
  return {
    handlers: { onfocus: reach, onpointerdown: reach },
    get ready() {
      return reached || getCount() <= MAX_EAGER_OPTIONS;
    },
  };
}
