import { Blocks } from "lucide-react";
import { paths } from "@/paths";
import type { Area } from "@/shell/area";

export const build: Area = {
  title: "Build",
  routes: [],
  navigation: ({ isConfigurator }) => [isConfigurator && { label: "Record types", icon: Blocks, to: paths.build.definitions() }],
};
