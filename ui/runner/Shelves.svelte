<!-- @component What one server offers to run. -->
<script lang="ts">
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import { place } from "./bench.svelte";
  import { promptItem, resourceItem, templateItem, toolItem, type Item } from "./items";
  import Shelf from "./Shelf.svelte";

  const { id }: { id: string } = $props();

  // Listing resources starts the server and so changes its status: following that would list for ever.
  const items = new Live<Item[]>(load, place.shelf === "resources" ? [] : ["servers"]);

  async function load(): Promise<Item[]> {
    if (place.shelf === "resources") {
      const { resources, templates } = await host("server_resources", { id });
      return [...resources.map(resourceItem), ...templates.map(templateItem)];
    }
    const { tools, prompts } = await host("server", { id });
    return place.shelf === "tools" ? tools.map(toolItem) : prompts.map(promptItem);
  }
</script>

<Loaded live={items}>
  {#snippet children(loaded)}<Shelf server={id} items={loaded} />{/snippet}
</Loaded>
