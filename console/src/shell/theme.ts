import { createTheme, type CSSVariablesResolver } from "@mantine/core";

const closeButtonProps = { "aria-label": "Close" };
const defaults = (defaultProps: object) => ({ defaultProps });

export const theme = createTheme({
  primaryColor: "accent",
  primaryShade: 6,
  colors: {
    accent: ["#f0f1fd", "#e0e2fa", "#c3c7f5", "#a9aef2", "#9097ee", "#6b72de", "#4f55d2", "#4348b8", "#383c9a", "#2e327c"],
    gray: ["#f8f8fa", "#f1f1f4", "#e7e7ec", "#dedee4", "#d2d2da", "#a4a4b0", "#656572", "#484853", "#2e2e36", "#1c1c22"],
    dark: ["#e6e6ea", "#b9b9c2", "#9a9aa6", "#70707c", "#34343c", "#292930", "#1f1f25", "#17171b", "#111114", "#0b0b0d"],
    red: ["#fef2f2", "#fde3e3", "#fbc5c5", "#f7a3a3", "#f28585", "#e65656", "#c92f35", "#b0262c", "#982126", "#7c1c20"],
  },
  black: "#1c1c22",
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "0.9375rem" }, h3: { fontSize: "0.875rem" }, h4: { fontSize: "0.8125rem" } },
  },
  radius: { xs: "3px", sm: "4px", md: "6px", lg: "10px", xl: "16px" },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    ActionIcon: defaults({ variant: "subtle", color: "gray" }),
    Anchor: defaults({ inherit: true }),
    Badge: defaults({ variant: "default", radius: "sm", tt: "none", fw: 500 }),
    Drawer: defaults({ closeButtonProps, position: "right", overlayProps: { backgroundOpacity: 0.35 } }),
    InputWrapper: defaults({ inputWrapperOrder: ["label", "input", "description", "error"] }),
    Loader: defaults({ size: "sm" }),
    Menu: defaults({ shadow: "md", position: "bottom-end", withInitialFocusPlaceholder: false }),
    Modal: defaults({ closeButtonProps, radius: "lg", yOffset: "12vh", overlayProps: { backgroundOpacity: 0.35 } }),
    Notification: defaults({ closeButtonProps, withBorder: true }),
    Popover: defaults({ shadow: "md" }),
    Text: defaults({ size: "sm" }),
    Tooltip: defaults({ openDelay: 400, fz: "xs" }),
  },
});

/** The surfaces and lines of the console, and texts with enough contrast on them. */
export const cssVariables: CSSVariablesResolver = ({ colors: { gray, dark, red } }) => ({
  variables: {},
  light: {
    "--surface-sunken": gray[0],
    "--surface-hover": gray[1],
    "--surface-selected": gray[2],
    "--line": gray[2],
    "--mantine-color-placeholder": "#74747f",
  },
  dark: {
    "--surface-sunken": dark[8],
    "--surface-hover": dark[6],
    "--surface-selected": dark[5],
    "--line": dark[5],
    "--mantine-color-error": red[4],
    "--mantine-color-placeholder": "#8b8b97",
  },
});
