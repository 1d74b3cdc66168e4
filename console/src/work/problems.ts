import { type Problem, problemsOf } from "@/api";

export const messagesOf = (problems: Problem[] = []) => [...new Set(problems.map(({ Message }) => Message))].join(" ");

/** What an error says about one member of its request. */
export const errorAt = (error: unknown, member: string) =>
  (Boolean(error) && messagesOf(problemsOf(error).filter(({ Field }) => Field === member))) || undefined;
