export const IMAGE_LIMITS = { bytes: 5 * 1024 * 1024, perMessage: 8 };
