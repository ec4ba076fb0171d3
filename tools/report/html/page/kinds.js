// The model's enumerations, as the page's data has them.

/** Certainty (figures.h). */
export const Certainty = {
  EXACT: 0,
  LOWER_BOUND: 1,
  APPROXIMATE: 2,
  UNKNOWN: 3,
  ESTIMATE: 4,
  ESTIMATE_OF_PART: 5,
};

export function isEstimate(certainty) {
  return certainty >= Certainty.ESTIMATE;
}

/** FrameKind (call_tree.h). */
export const Frame = {
  CALLED: 1,
  INLINED: 2,
  SMALL_INLINED: 3,
  LIBRARY: 4,
  OVERHEAD: 6,
  APPORTIONED: 7,
};

/** Function::Kind (profile.h). */
export const Kind = { PROFILED: 0, LIBRARY: 1, OVERHEAD: 3, SYSTEM: 4, GROUP: 5 };

/** Wait::In (hot_spots.h). */
export const WaitIn = { CALL: 0, OWN_CODE: 1, OUTSIDE: 2 };
