<!--
@component A modal sheet, open while it is mounted. Esc and the close button call `onclose`.
With `onsubmit`, Enter and a submit button among `actions` call that.
-->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import SafeText from "./SafeText.svelte";

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    onsubmit?: () => void;
    children: Snippet;
    /** Stays in view above the buttons: progress and failures. */
    status?: Snippet;
    actions?: Snippet;
  }

  const { title, wide, onclose, onsubmit, children, status, actions }: Props = $props();
  const id = $props.id();

  function modal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    const field = dialog.querySelector<HTMLElement>(
      ".body :is(input:not([type=radio]:not(:checked)), textarea, select)",
    );
    (field ?? dialog.querySelector<HTMLElement>("h2"))?.focus();
    return () => opener instanceof HTMLElement && opener.focus();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<dialog class={{ wide }} aria-labelledby={id} {onclose} {@attach modal}>
  <form novalidate onsubmit={submit}>
    <div class="head">
      <h2 {id} class="truncate" tabindex="-1"><SafeText text={title} /></h2>
      <Button variant="quiet" small icon={X} label="Close" onclick={onclose} />
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
    <div class="body stack" tabindex="0">{@render children()}</div>
    {#if actions}
      <div class="foot stack tight">
        {@render status?.()}
        <div class="cluster">{@render actions()}</div>
      </div>
    {/if}
  </form>
</dialog>

<style>
  dialog {
    width: min(36rem, 100vw - 1rem);
    max-width: none;
    max-height: none;
    padding: 0;
    border: 0;
    border-radius: var(--radius-large);
    background: var(--surface);
    color: inherit;
    box-shadow: var(--shadow);
  }
  .wide {
    width: min(54rem, 100vw - 1rem);
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 40%);
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - 1.5rem);
  }
  .head {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 0.85rem 0.85rem 0.5rem 1.25rem;
  }
  h2 {
    font-size: 1.12rem;
  }
  .body {
    position: relative;
    padding: 0.35rem 1.25rem 1.25rem;
    overflow: auto;
    outline-offset: -2px;
  }
  .foot {
    padding: 0.75rem 1.25rem;
    border-top: 1px solid var(--border);
  }
  .foot .cluster {
    justify-content: flex-end;
  }
</style>
