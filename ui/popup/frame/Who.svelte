<!-- @component A caller or recipient: the user's name for it, what it is, and what really runs. -->
<script lang="ts">
  import type { Party, PartyKind } from "../../lib/generated/host";
  import Excerpt from "./Excerpt.svelte";

  const { party }: { party: Party } = $props();
  const KINDS: Record<PartyKind, string> = { server: "server", app: "app", model: "model", chat: "", person: "" };
</script>

<strong><Excerpt text={party.name} most={80} /></strong>
{#if KINDS[party.kind]}<span class="muted small">· {KINDS[party.kind]}</span>{/if}
{#if party.identity}<div class="mono muted"><Excerpt text={party.identity} most={110} /></div>{/if}

<style>
  strong {
    font-weight: 600;
  }
</style>
