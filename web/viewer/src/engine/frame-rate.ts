/** A session has a fixed step, as a scenario does. */
export const FRAMES_PER_SECOND = 60;
