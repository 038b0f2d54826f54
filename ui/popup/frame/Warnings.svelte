<!-- @component What Assent noticed and the user should weigh. -->
<script lang="ts">
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";

  const { warnings }: { warnings: string[] } = $props();
</script>

{#if warnings.length > 0}
  <Notice tone="warning">
    <div class="stack tight">
      {#each warnings as warning, index (index)}<p><SafeText text={warning} /></p>{/each}
    </div>
  </Notice>
{/if}
