<script lang="ts">
  import Import from "@lucide/svelte/icons/import";
  import Plus from "@lucide/svelte/icons/plus";
  import Server from "@lucide/svelte/icons/server";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import { count, matches } from "../lib/format";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import Loaded from "../lib/Loaded.svelte";
  import Notice from "../lib/Notice.svelte";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import Page from "../shell/Page.svelte";
  import { href } from "../shell/route.svelte";
  import { overview, servers } from "../shell/state.svelte";
  import Switch from "../shell/Switch.svelte";
  import ImportDialog from "./ImportDialog.svelte";
  import ImportReport from "./ImportReport.svelte";
  import ServerBadges from "./ServerBadges.svelte";
  import ServerDialog from "./ServerDialog.svelte";
  import Trouble from "./Trouble.svelte";

  let sheet: "add" | "import" | undefined = $state();
  let search: string = $state("");
  const disabled: boolean = $derived(!overview.value?.mayAddServers);
  const close = (): void => (sheet = undefined);
</script>

<Page title="Servers" about="The MCP servers that Assent runs for you and your apps.">
  {#snippet actions()}
    <Button icon={Import} {disabled} onclick={() => (sheet = "import")}>Import</Button>
    <Button variant="primary" icon={Plus} {disabled} onclick={() => (sheet = "add")}>Add server</Button>
  {/snippet}
  {#if disabled}<Notice>Your administrator’s policy does not let you add servers.</Notice>{/if}
  <ImportReport />
  <Loaded live={servers}>
    {#snippet children(all)}
      {#if all.length > 8 || search}<div class="cluster">
          <SearchBox label="Search servers" bind:value={search} />
        </div>{/if}
      {#if all.length === 0}
        <div class="card">
          <Empty icon={Server} title="No servers yet">
            Add one by its command or address, or <a href={href("apps")}>bring over the servers</a> that your AI apps already
            use. Nothing runs until you approve it.
          </Empty>
        </div>
      {:else}
        <Paged items={all.filter(({ name, identity }) => matches(search, name, identity))}>
          {#snippet children(page)}
            <ul class="card rows" aria-label="Servers">
              {#each page as server (server.id)}
                <li class="stack tight">
                  <div class="row">
                    <div class="grow">
                      <div class="cluster">
                        <a class="truncate" href={href("servers", server.id)}><SafeText text={server.name} /></a>
                        <ServerBadges {server} />
                      </div>
                      <p class="truncate mono muted"><SafeText text={server.identity.slice(0, 300)} /></p>
                    </div>
                    <span class="muted small">{count(server.tools, "tool")}</span>
                    <Switch
                      label="Use {visible(server.name)}"
                      on={server.standing.type !== "disabled"}
                      set={(enabled) => host("set_enabled", { id: server.id, enabled })}
                    />
                  </div>
                  <Trouble {server} />
                </li>
              {:else}
                <li class="row muted">No server matches.</li>
              {/each}
            </ul>
          {/snippet}
        </Paged>
      {/if}
    {/snippet}
  </Loaded>
</Page>

{#if sheet === "add"}<ServerDialog onclose={close} />{/if}
{#if sheet === "import"}<ImportDialog onclose={close} />{/if}

<style>
  li.stack {
    padding: 0.65rem 1rem;
  }
  li .row {
    position: relative;
    padding: 0;
  }
  li a {
    color: inherit;
    font-weight: 600;
    line-height: 24px;
    text-decoration: none;
  }
  li a:hover {
    color: var(--accent);
  }
  /* The whole row is the link, with the switch above it. */
  li a::after {
    position: absolute;
    inset: 0 3rem 0 0;
    content: "";
  }
  li :global([role="switch"]) {
    position: relative;
  }
</style>
