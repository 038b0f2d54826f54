<!-- @component One grant as a sentence, with its age, last use and expiry. `children` comes before it. -->
<script lang="ts">
  import Ban from "@lucide/svelte/icons/ban";
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import type { Snippet } from "svelte";
  import Badge from "../lib/Badge.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import type { GrantView } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import SafeText from "../lib/SafeText.svelte";
  import Time from "../lib/Time.svelte";
  import Action from "../shell/Action.svelte";
  import { revoke } from "./revoke";

  const { grant, children }: { grant: GrantView; children?: Snippet } = $props();
  const verb: string = $derived(grant.rule === "allowed" ? "Revoke" : "Remove");
</script>

<li class="row">
  {@render children?.()}
  <div class="grow">
    <p><SafeText text={grant.sentence} /></p>
    <p class="muted small">
      Added <Time at={grant.created} /> ·
      {#if grant.lastUsed}last used <Time at={grant.lastUsed} />{:else}not used yet{/if}
      {#if grant.expires}· expires <Time at={grant.expires} />{:else if grant.forChat}· for one chat{/if}
    </p>
  </div>
  <div class="cluster end">
    {#if grant.class}<ClassChip name={grant.class} />{/if}
    {#if grant.rule === "never"}<Badge tone="danger" icon={Ban}>Never</Badge>{/if}
    {#if grant.rule === "hidden"}<Badge tone="accent" icon={EyeOff}>Hidden</Badge>{/if}
    {#if grant.suspended}<Badge tone="warning" title="Until you confirm how its server changed">Suspended</Badge>{/if}
    {#if grant.unused}<Badge title="Not used for 30 days">Unused</Badge>{/if}
    <Action small aria-label="{verb}: {visible(grant.sentence)}" run={() => revoke({ ids: [grant.id] })}>{verb}</Action>
  </div>
</li>

<style>
  .end {
    margin-left: auto;
  }
  .row > .grow {
    flex-basis: 16rem;
  }
</style>
