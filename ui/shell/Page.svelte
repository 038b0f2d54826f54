<!-- @component The frame of a screen: its title, its main buttons and its content. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import type { Snippet } from "svelte";
  import SafeText from "../lib/SafeText.svelte";

  interface Props {
    title: string;
    about?: string;
    back?: { href: string; label: string };
    actions?: Snippet;
    children: Snippet;
  }

  const { title, about, back, actions, children }: Props = $props();
</script>

<div class="page stack">
  <div class="cluster head">
    <div class="grow">
      {#if back}<a href={back.href}><ChevronLeft aria-hidden={true} />{back.label}</a>{/if}
      <h1 class="clamp"><SafeText text={title} /></h1>
      {#if about}<p class="muted">{about}</p>{/if}
    </div>
    {#if actions}<div class="cluster">{@render actions()}</div>{/if}
  </div>
  {@render children()}
</div>

<style>
  .page {
    gap: 1.1rem;
    max-width: 76rem;
    margin: 0 auto;
    padding: 1.25rem clamp(0.6rem, 2.4vw, 1.75rem) 3rem;
  }
  .head {
    align-items: flex-end;
  }
  a {
    display: inline-flex;
    align-items: center;
    min-height: 24px;
    margin-left: -0.25rem;
    text-decoration: none;
  }
  p {
    margin-top: 0.15rem;
  }
</style>
