<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash-2";
  import ActivityList from "../activity/ActivityList.svelte";
  import GrantList from "../grants/GrantList.svelte";
  import Button from "../lib/Button.svelte";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Page from "../shell/Page.svelte";
  import { go, href, route } from "../shell/route.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import ServerBadges from "./ServerBadges.svelte";
  import ServerDialog from "./ServerDialog.svelte";
  import ServerLog from "./ServerLog.svelte";
  import ServerReceived from "./ServerReceived.svelte";
  import ServerSetup from "./ServerSetup.svelte";
  import ServerTools from "./ServerTools.svelte";
  import Trouble from "./Trouble.svelte";

  const { id }: { id: string } = $props();

  const TABS = { setup: "Set-up", tools: "Tools", received: "Received", grants: "Grants", log: "Log" };
  const detail = new Live(() => host("server", { id }), ["servers"]);
  const server = $derived(detail.value?.server);
  const tab: string = $derived(route.parts[1] ?? "setup");
  let sheet: "edit" | "remove" | undefined = $state();
  const close = (): void => (sheet = undefined);

  async function remove(): Promise<void> {
    await host("remove_server", { id });
    go("servers");
  }
</script>

<Page title={server?.name ?? "Server"} back={{ href: href("servers"), label: "Servers" }}>
  {#snippet actions()}
    <Button icon={Pencil} disabled={!server} onclick={() => (sheet = "edit")}>Edit</Button>
    <Button variant="danger" icon={Trash} disabled={!server} onclick={() => (sheet = "remove")}>Remove</Button>
  {/snippet}
  <Loaded live={detail}>
    {#snippet children({ server, tools, log })}
      <div class="cluster badges"><ServerBadges {server} /></div>
      <Trouble {server} />
      <nav aria-label="This server">
        {#each Object.entries(TABS) as [name, label] (name)}
          <a href={href("servers", id, name)} aria-current={name === tab ? "page" : undefined}>{label}</a>
        {/each}
      </nav>
      {#if tab === "tools"}
        <ServerTools {id} {tools} />
      {:else if tab === "received"}
        <ServerReceived {id} />
        <ActivityList filter={{ recipient: id }} />
      {:else if tab === "grants"}
        <GrantList recipient={id} />
      {:else if tab === "log"}
        <ServerLog {log} remote={server.transport.type === "remote"} refresh={() => detail.reload()} />
      {:else}
        <ServerSetup {server} />
      {/if}
    {/snippet}
  </Loaded>
</Page>

{#if server && sheet === "edit"}<ServerDialog {server} onclose={close} />{/if}
{#if server && sheet === "remove"}
  <TaskDialog title="Remove {server.name}?" action="Remove" danger run={remove} onclose={close}>
    <p>Its secrets and grants are deleted, and your apps lose its tools. What it received stays in Activity.</p>
  </TaskDialog>
{/if}

<style>
  .badges {
    margin-top: -0.6rem;
  }
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1.4rem;
    border-bottom: 1px solid var(--border);
  }
  a {
    margin-bottom: -1px;
    padding: 0.4rem 0;
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  a[aria-current] {
    border-color: var(--accent);
  }
</style>
