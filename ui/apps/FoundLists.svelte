<!-- @component The server lists of other apps, with switch-over and undo. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import Badge from "../lib/Badge.svelte";
  import Button from "../lib/Button.svelte";
  import Diff from "../lib/Diff.svelte";
  import { count } from "../lib/format";
  import type { FoundList, SwitchPreview } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { importing } from "../servers/importing.svelte";
  import Action from "../shell/Action.svelte";
  import { messages } from "../shell/messages.svelte";
  import Section from "../shell/Section.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";

  const found = new Live(() => host("found_lists"), ["apps"]);
  let previewed: (SwitchPreview & { list: FoundList }) | undefined = $state.raw();

  async function preview(list: FoundList): Promise<void> {
    previewed = { list, ...(await host("preview_switch", { path: list.path })) };
  }

  async function switchOver({ app, path }: FoundList): Promise<void> {
    importing.report = await host("switch_over", { path });
    messages.say(`Restart ${app}, and its requests go through Assent.`);
    found.reload();
  }

  async function undo({ app, path }: FoundList): Promise<void> {
    await host("undo_switch", { path });
    messages.say(`${app} has its own servers back. Restart it to use them.`);
    found.reload();
  }
</script>

<Section
  title="Found on this computer"
  about="Switching over moves an app’s servers into Assent and points the app here. You can undo it."
>
  {#snippet actions()}<Button small icon={RefreshCw} onclick={() => found.reload()}>Look again</Button>{/snippet}
  <Loaded live={found}>
    {#snippet children(lists)}
      <ul class="card rows">
        {#each lists as list, index (index)}
          {const app = $derived(visible(list.app))}
          <li class="row">
            <div class="grow">
              <div class="cluster">
                <strong><SafeText text={list.app} /></strong>
                {#if list.connected}<Badge tone="good">Uses Assent</Badge>{/if}
              </div>
              <p class="truncate mono muted" title={visible(list.path)}><SafeText text={list.path} /></p>
              {#if list.problem}
                <Notice tone="warning"><SafeText text={list.problem} /></Notice>
              {:else if list.servers.length > 0}
                <p class="small clamp">
                  Runs {count(list.servers.length, "server")} itself: <SafeText text={list.servers.join(", ")} />
                </p>
              {/if}
            </div>
            {#if list.undo}<Action small label="Undo the switch of {app}" run={() => undo(list)}>Undo</Action>{/if}
            {#if !list.problem && (list.servers.length > 0 || !list.connected)}
              <Action small label="Switch over {app}" run={() => preview(list)}>Switch over…</Action>
            {/if}
          </li>
        {:else}
          <li class="row muted">No other app’s server list was found.</li>
        {/each}
      </ul>
    {/snippet}
  </Loaded>
</Section>

{#if previewed}
  {const { list, before, after } = $derived(previewed)}
  <TaskDialog
    title="Switch {list.app} over to Assent"
    action="Switch over"
    doing="Starting the servers…"
    wide
    run={() => switchOver(list)}
    onclose={() => (previewed = undefined)}
  >
    <p>
      You approve the servers in the pop-up, and their secrets move to your keychain. Then the app’s settings change
      like this. An encrypted backup is kept for undoing it.
    </p>
    <Diff {before} {after} />
  </TaskDialog>
{/if}
