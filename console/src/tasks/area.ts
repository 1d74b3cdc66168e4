import { CircleCheck } from "lucide-react";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const tasks: Area = {
  title: "Tasks",
  routes: [],
  navigation: () => [{ label: "My work", icon: CircleCheck, to: paths.myWork }],
};
