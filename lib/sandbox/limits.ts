export const MAX_CODE_CHARS = 50_000;
/** Loop turns and calls. Counted rather than timed, so that a rule passes or fails alike on every machine. */
export const MAX_STEPS = 30_000_000;
/** For work that takes few steps, such as sorting huge lists. Waiting for data does not count. */
export const MAX_SECONDS = 5;
export const MAX_MEMORY_MB = 64;
export const MAX_STACK_BYTES = 512 * 1024;
export const MAX_READS = 20_000;
export const MAX_ANSWER_CHARS = 200_000;
export const MAX_PRINTED_CHARS = 4000;
export const MAX_SIGNALS = 8;
export const MAX_TESTS = 50;
