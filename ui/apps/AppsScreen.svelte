<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import Plus from "@lucide/svelte/icons/plus";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import Badge from "../lib/Badge.svelte";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import { count } from "../lib/format";
  import { visible } from "../lib/hidden";
  import Loaded from "../lib/Loaded.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Time from "../lib/Time.svelte";
  import ImportReport from "../servers/ImportReport.svelte";
  import Page from "../shell/Page.svelte";
  import { go, route } from "../shell/route.svelte";
  import { apps } from "../shell/state.svelte";
  import AppPage from "./AppPage.svelte";
  import ConnectDialog, { connecting } from "./ConnectDialog.svelte";
  import { MOST_TOOLS } from "./draft.svelte";
  import FoundLists from "./FoundLists.svelte";

  const chosen = $derived(apps.value?.find(({ id }) => id === route.parts[0]));
</script>

{#if chosen}
  {#key chosen.id}<AppPage app={chosen} />{/key}
{:else}
  <Page
    title="Apps"
    about="The AI apps that reach your servers through Assent. Each has its own token and its own grants."
  >
    {#snippet actions()}
      <Button variant="primary" icon={Plus} onclick={() => (connecting.open = true)}>Connect an app</Button>
    {/snippet}
    <ImportReport />
    <Loaded live={apps}>
      {#snippet children(all)}
        {#if all.length === 0}
          <div class="card">
            <Empty icon={AppWindow} title="No app is connected">
              Switch over an app that was found below, or connect any other that speaks MCP.
            </Empty>
          </div>
        {:else}
          <ul class="card rows" aria-label="Connected apps">
            {#each all as { id, name, settings, tools, connected } (id)}
              <li class="row">
                <div class="grow">
                  <strong class="truncate"><SafeText text={name} /></strong>
                  <p class="muted small">
                    {settings.access.servers ? count(settings.access.servers.length, "server") : "Every server"} ·
                    {count(tools, "tool")} · connected <Time at={connected} />
                  </p>
                </div>
                {#if tools > MOST_TOOLS}<Badge tone="warning" icon={TriangleAlert}>Over {MOST_TOOLS} tools</Badge>{/if}
                <Button small label="Manage {visible(name)}" onclick={() => go("apps", id)}>Manage</Button>
              </li>
            {/each}
          </ul>
        {/if}
      {/snippet}
    </Loaded>
    <FoundLists />
  </Page>
  <ConnectDialog />
{/if}
