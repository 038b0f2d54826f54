import { readdirSync } from "node:fs";
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  build: {
    // The oldest of the three system webviews.
    target: "safari16",
    // The content security policy allows no inline script, style or font.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // One page for each window.
    rollupOptions: { input: readdirSync(".").filter((file: string) => file.endsWith(".html")) },
  },
});
