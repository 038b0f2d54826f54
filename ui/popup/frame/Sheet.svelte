<!-- @component The frame of every question: its sentence, the details, and the answers, which stay in view. -->
<script lang="ts">
  import Layers from "@lucide/svelte/icons/layers";
  import { onMount, type Snippet } from "svelte";
  import Badge from "../../lib/Badge.svelte";
  import type { Icon } from "../../lib/icon";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Answers, { type Choice } from "./Answers.svelte";
  import Excerpt from "./Excerpt.svelte";
  import type { Question } from "./question.svelte";

  interface Props {
    question: Question;
    icon: Icon;
    sentence: string;
    choices: Choice[];
    /** The word for no. */
    refusal?: string;
    /** What the caller is told with a no. */
    note?: string;
    width?: number;
    children?: Snippet;
    /** Lesser answers, above the buttons. */
    extras?: Snippet;
  }

  const {
    question,
    icon: Glyph,
    sentence,
    choices,
    refusal = "Cancel",
    note = "",
    width = 540,
    children,
    extras,
  }: Props = $props();

  const TALLEST = 740;
  let sheet: HTMLElement;
  let heading: HTMLElement;
  let content: HTMLElement;
  let footer: HTMLElement;
  let presented: number = 0;

  /** Asks for a window that holds the content. It is measured at `width`, whatever size the window has now. */
  function fit(): void {
    sheet.style.width = `${width}px`;
    const height = Math.min(TALLEST, content.offsetHeight + footer.offsetHeight + 1);
    sheet.style.width = "";
    if (height === presented) return;
    presented = height;
    void question.present(width, height);
  }

  onMount(() => {
    heading.focus({ preventScroll: true });
    // A page that is not on screen gets no resize notices.
    fit();
    const observer = new ResizeObserver(fit);
    observer.observe(content);
    observer.observe(footer);
    return () => observer.disconnect();
  });
</script>

<svelte:window onfocus={() => question.guard.arm()} onblur={() => question.guard.arm()} />
<svelte:document onvisibilitychange={() => question.guard.arm()} />

<div class="sheet" bind:this={sheet}>
  <div class="frame">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
    <main tabindex="0" aria-labelledby="sentence">
      <div class="content stack" bind:this={content}>
        <header>
          <span class="glyph"><Glyph aria-hidden={true} /></span>
          <h1 id="sentence" class={{ long: sentence.length > 150 }} tabindex="-1" bind:this={heading}>
            <Excerpt text={sentence} most={240} />
          </h1>
        </header>
        {@render children?.()}
      </div>
    </main>
    <footer bind:this={footer}>
      {#key question.guard.round}{#if question.guard.inert}<div class="guard"></div>{/if}{/key}
      {#if question.task.failure}
        <Notice tone="danger"><SafeText text={question.task.failure.message} /></Notice>
      {/if}
      {@render extras?.()}
      <Answers
        {question}
        {refusal}
        {choices}
        deny={() => question.answer({ type: "deny", note: note.trim() || null })}
      />
      <!-- It takes no room, so a flood of requests cannot move what is being read. -->
      <div class="queue" role="status">
        {#if question.waiting > 1}
          <Badge icon={Layers} tone="accent">{(question.waiting - 1).toLocaleString()} more waiting</Badge>
        {/if}
      </div>
    </footer>
  </div>
</div>

<style>
  .sheet {
    /* Each missing family costs a search of the system's fonts before the window can appear. */
    --mono: ui-monospace, monospace;
    /* Kerning can tuck the dot of an address out of sight. */
    font-kerning: none;
    container-type: inline-size;
    height: 100%;
    background: var(--surface);
    overflow-wrap: anywhere;
  }
  .frame {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden auto;
  }
  main {
    position: relative;
    flex: 1 1 0;
    min-height: 4rem;
    overflow: hidden auto;
    outline-offset: -2px;
    /* A shade at the lower edge while there is more below. The first layer scrolls over it at the end. */
    background:
      linear-gradient(var(--surface), var(--surface)) bottom / 100% 1rem no-repeat local,
      linear-gradient(transparent, color-mix(in srgb, var(--text) 16%, transparent)) bottom / 100% 0.7rem no-repeat;
  }
  .content {
    gap: 1.05rem;
    padding: 1.3rem 1.3rem 1.2rem;
  }
  header {
    display: flex;
    gap: 0.85rem;
  }
  .glyph {
    display: grid;
    flex: none;
    place-items: center;
    width: 2.6rem;
    height: 2.6rem;
    border-radius: var(--radius-large);
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 1.2rem;
  }
  h1 {
    align-self: center;
    min-width: 0;
    font-size: 1.2rem;
    font-weight: 600;
    line-height: 1.32;
  }
  h1.long {
    font-size: 1.05rem;
  }
  footer {
    position: relative;
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    padding: 0.85rem 1.3rem 1rem;
    border-top: 1px solid var(--border);
    background: var(--background);
  }
  .queue {
    position: absolute;
    top: 0;
    right: 1.3rem;
    translate: 0 -55%;
  }
  .guard {
    position: absolute;
    inset: -1px 0 auto;
    height: 2px;
    background: var(--accent);
    transform-origin: left;
    animation: run-out 500ms steps(12) forwards;
  }
  @keyframes run-out {
    to {
      transform: scaleX(0);
    }
  }
  /* Zoomed in, fixed answers would leave no room for the question. */
  @container (max-width: 26rem) {
    main {
      flex: 1 0 auto;
    }
    .content,
    footer {
      padding-inline: 0.7rem;
    }
    .glyph {
      display: none;
    }
  }
</style>
