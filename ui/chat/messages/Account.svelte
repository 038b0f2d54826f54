<!-- @component What one recipient got, and why that was allowed. -->
<script lang="ts">
  import ClassChip from "../../lib/ClassChip.svelte";
  import type { Account, Basis } from "../../lib/generated/chat";
  import SafeText from "../../lib/SafeText.svelte";

  const { account, verb }: { account: Account; verb: string } = $props();

  const WHY: Record<Basis, string> = {
    nothingNew: "Nothing in it needed asking about.",
    grants: "Your grants covered it.",
    answer: "You answered in the pop-up.",
    policy: "The policy allows it.",
  };
</script>

<p><strong>{verb} <SafeText text={account.to} /></strong></p>
<dl class="facts small">
  {#if account.destinations.length}
    <dt>Addressed to</dt>
    <dd><SafeText text={account.destinations.join(", ")} /></dd>
  {/if}
  {#if account.sources.length}
    <dt>Text from</dt>
    <dd><SafeText text={account.sources.join(", ")} /></dd>
  {/if}
  {#if account.classes.length}
    <dt>Carried</dt>
    <dd class="cluster">
      {#each account.classes as name (name)}<ClassChip {name} />{/each}
    </dd>
  {/if}
  <dt>Allowed because</dt>
  <dd>
    {WHY[account.basis]}
    {#if account.reduced}The marked parts were kept back.{/if}
    {#if account.grants.length}
      <ul>
        {#each account.grants as grant, index (index)}<li><SafeText text={grant} /></li>{/each}
      </ul>
    {/if}
  </dd>
</dl>

<style>
  strong {
    font-weight: 600;
  }
  ul {
    padding-left: 1.1rem;
  }
</style>
