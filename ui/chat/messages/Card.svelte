<!-- @component One call to a server. Closed, it says how the call ended; open, what went where and why. -->
<script lang="ts">
  import Ban from "@lucide/svelte/icons/ban";
  import Check from "@lucide/svelte/icons/check";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleStop from "@lucide/svelte/icons/circle-stop";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import Loader from "@lucide/svelte/icons/loader";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import SquareSlash from "@lucide/svelte/icons/square-slash";
  import Wrench from "@lucide/svelte/icons/wrench";
  import Badge from "../../lib/Badge.svelte";
  import ClassChip from "../../lib/ClassChip.svelte";
  import type { Card } from "../../lib/generated/chat";
  import LongText from "../../lib/LongText.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Account from "./Account.svelte";

  const { card, input, result }: { card: Card; input: string; result: string } = $props();

  const KINDS = { tool: Wrench, prompt: SquareSlash, resource: Paperclip };
  const STATES = {
    running: { word: "Running", tone: "plain", icon: Loader },
    done: { word: "Done", tone: "good", icon: Check },
    failed: { word: "Failed", tone: "danger", icon: CircleAlert },
    denied: { word: "Not sent", tone: "warning", icon: Ban },
    withheld: { word: "Result withheld", tone: "warning", icon: EyeOff },
    stopped: { word: "Stopped", tone: "plain", icon: CircleStop },
  } as const;

  let open: boolean = $state(false);
  const Glyph = $derived(KINDS[card.kind]);
  const look = $derived(STATES[card.state]);
  const classes: string[] = $derived([...new Set([card.sent, card.returned].flatMap((leg) => leg?.classes ?? []))]);
  const where: string = $derived([card.server, card.sent?.destinations.join(", ")].filter(Boolean).join(" → "));
</script>

<details class="card" bind:open>
  <summary>
    <span class="chevron"><ChevronRight aria-hidden={true} /></span>
    <Glyph aria-hidden={true} />
    <span class="grow truncate">
      <strong><SafeText text={card.name} /></strong>
      <span class="muted"><SafeText text={where} /></span>
    </span>
    {#each classes as name (name)}<ClassChip {name} />{/each}
    {#if card.sent?.reduced || card.returned?.reduced}<Badge icon={EyeOff}>Parts hidden</Badge>{/if}
    <Badge tone={look.tone} icon={look.icon}>{look.word}</Badge>
  </summary>
  {#if open}
    <div class="body stack">
      <div class="stack tight">
        {#if card.sent}<Account account={card.sent} verb="Sent to" />{:else}<p><strong>Arguments</strong></p>{/if}
        <LongText text={input} />
      </div>
      {#if card.state !== "running"}
        <div class="stack tight">
          {#if card.returned}
            <Account account={card.returned} verb="Shown to" />
          {:else}
            <p><strong>What the model is told</strong></p>
          {/if}
          <LongText text={result || "(nothing)"} />
        </div>
      {/if}
    </div>
  {/if}
</details>

<style>
  summary {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3rem 0.45rem;
    align-items: center;
    padding: 0.45rem 0.6rem;
    border-radius: var(--radius-large);
    list-style: none;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  strong {
    font-weight: 600;
  }
  .chevron {
    display: flex;
    color: var(--muted);
  }
  [open] .chevron {
    transform: rotate(90deg);
  }
  .body {
    padding: 0.75rem;
    border-top: 1px solid var(--border);
  }
</style>
