/** What a style element needs to pass the content security policy. */
export const styleNonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";

// The scroll lock behind Mantine's dialogs looks for it under this name.
Object.assign(globalThis, { __webpack_nonce__: styleNonce });
