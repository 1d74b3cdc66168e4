import type { Result } from "@/api";

export type Measure = Result<"usage.get">["Records"];

/** Whether nine tenths of a limit are used, or more. */
export const nearLimit = ({ Used, Limit }: Measure) => Boolean(Limit && Used >= 0.9 * Limit);
