<script lang="ts" module>
  let days: number | null = $state(7);
</script>

<script lang="ts">
  import { PERIODS } from "../activity/periods";
  import Segments from "../lib/Segments.svelte";
  import Page from "../shell/Page.svelte";
  import { overview } from "../shell/state.svelte";
  import Tour from "../tour/Tour.svelte";
  import { tour } from "../tour/tour.svelte";
  import Flows from "./Flows.svelte";
  import Matrix from "./Matrix.svelte";
</script>

{#if overview.value?.tour || tour.again}
  <Tour />
{:else}
  <Page title="Where my data goes">
    {#snippet actions()}<Segments label="Period" options={PERIODS} bind:value={days} />{/snippet}
    <Flows {days} />
    <Matrix />
  </Page>
{/if}
