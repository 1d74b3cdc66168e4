/** Keeps a menu in the window also if it grows once it is open, as one does whose entries the host decides. */
export const withinWindow = { flip: true, shift: { crossAxis: true, padding: 8, limiter: undefined } };
