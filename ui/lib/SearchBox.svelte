<script lang="ts">
  import Search from "@lucide/svelte/icons/search";

  let { value = $bindable(), label }: { value: string; label: string } = $props();
</script>

<div class="search grow">
  <Search aria-hidden={true} />
  <input type="search" aria-label={label} placeholder={label} autocomplete="off" spellcheck="false" bind:value />
</div>

<style>
  .search {
    position: relative;
    display: flex;
    align-items: center;
  }
  .search :global(svg) {
    position: absolute;
    left: 0.55rem;
    color: var(--muted);
  }
  input {
    width: 100%;
    padding-left: 2.1rem;
  }
</style>
