<script lang="ts">
  import { route } from "../shell/route.svelte";
  import ServerList from "./ServerList.svelte";
  import ServerPage from "./ServerPage.svelte";

  const id: string | undefined = $derived(route.parts[0]);
</script>

{#if id}
  {#key id}<ServerPage {id} />{/key}
{:else}
  <ServerList />
{/if}
