import { Activity } from "lucide-react";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const operate: Area = {
  title: "Operate",
  routes: [],
  navigation: ({ isConfigurator }) => [isConfigurator && { label: "Overview", icon: Activity, to: paths.operate.overview }],
};
