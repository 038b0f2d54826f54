import { mount } from "svelte";
import "../lib/theme.css";
import Popup from "./Popup.svelte";

// The webview's own menu offers Reload and Back, which have no place here.
addEventListener("contextmenu", (event: MouseEvent) => {
  const editing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!editing && getSelection()?.isCollapsed) event.preventDefault();
});

mount(Popup, { target: document.body });
