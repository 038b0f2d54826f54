<!-- @component The grants with these ids that still hold. -->
<script lang="ts">
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import GrantRow from "./GrantRow.svelte";
  import { EVERY_GRANT } from "./revoke";

  const { ids }: { ids: string[] } = $props();
  const found = new Live(() => host("grants", { filter: { ...EVERY_GRANT, ids }, offset: 0, limit: 200 }), ["grants"]);
</script>

<Loaded live={found}>
  {#snippet children({ grants })}
    <ul class="card rows">
      {#each grants as grant (grant.id)}
        <GrantRow {grant} />
      {:else}
        <li class="row muted">
          {ids.length > 0 ? "Its grants have been revoked or have expired." : "No lasting grant is behind this."}
        </li>
      {/each}
    </ul>
  {/snippet}
</Loaded>
