import { Monitor, Moon, Sun } from "lucide-react";

export const schemes = [
  { scheme: "light", label: "Light theme", icon: Sun },
  { scheme: "dark", label: "Dark theme", icon: Moon },
  { scheme: "auto", label: "System theme", icon: Monitor },
] as const;
