<script lang="ts">
  import ActivityList from "../activity/ActivityList.svelte";
  import GrantsBehind from "../grants/GrantsBehind.svelte";
  import Dialog from "../lib/Dialog.svelte";
  import type { ActivityFilter, Flow } from "../lib/generated/host";
  import FlowRoute from "./FlowRoute.svelte";

  const { flow, from, onclose }: { flow: Flow; from: number | null; onclose: () => void } = $props();
  const filter: ActivityFilter = $derived.by(() => {
    const { source, recipient, destination, otherDestinations } = flow;
    return { from, flow: { source, class: flow.class, recipient, destination, otherDestinations } };
  });
</script>

<Dialog title="One flow" wide {onclose}>
  <FlowRoute {flow} />
  {#if flow.otherDestinations === 0}
    <h3>Grants behind it</h3>
    <GrantsBehind ids={flow.grants} />
  {/if}
  <h3>Its calls</h3>
  <ActivityList {filter} limit={10} narrowed />
</Dialog>
