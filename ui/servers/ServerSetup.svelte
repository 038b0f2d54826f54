<!-- @component What a server runs, what it can reach, and how far it is trusted. -->
<script lang="ts">
  import Button from "../lib/Button.svelte";
  import type { ServerView } from "../lib/generated/host";
  import { host } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { UserSettings } from "../settings/settings.svelte";
  import Action from "../shell/Action.svelte";
  import Section from "../shell/Section.svelte";
  import Setting from "../shell/Setting.svelte";
  import { overview } from "../shell/state.svelte";
  import Switch from "../shell/Switch.svelte";
  import SandboxDialog from "./SandboxDialog.svelte";

  const { server }: { server: ServerView } = $props();
  const { id, transport, sandbox } = $derived(server);
  const settings = new UserSettings();
  const noSandbox = $derived(overview.value?.noSandbox);
  const values = $derived(Object.entries(transport.type === "local" ? transport.env : transport.headers));
  const approved: boolean = $derived(server.standing.type === "approved");
  const cutOff: boolean = $derived(server.contained && !server.markedContained);
  let editing: boolean = $state(false);
</script>

{#snippet fact(name: string, lines: string[])}
  {#if lines.length > 0}
    <dt>{name}</dt>
    <dd class="mono">
      {#each lines as line, index (index)}<p><SafeText text={line} /></p>{/each}
    </dd>
  {/if}
{/snippet}

{#each server.warnings as warning, index (index)}
  <Notice tone="warning"><SafeText text={warning} /></Notice>
{/each}

<Section title="What it runs">
  {#snippet actions()}
    {#if approved}<Action small run={() => host("restart_server", { id })}>Restart</Action>{/if}
  {/snippet}
  <div class="card rows">
    <dl class="facts padded">
      {@render fact(transport.type === "local" ? "Command" : "Address", [server.identity])}
      {@render fact("Starts in", transport.type === "local" && transport.cwd ? [transport.cwd] : [])}
      {@render fact(
        transport.type === "local" ? "Environment" : "Headers",
        values.map(([name, value]) => `${name} = ${value}`),
      )}
    </dl>
    <Setting name="Use this server" about="While it is off it does not run, and it keeps its grants.">
      <Switch
        label="Use this server"
        on={server.standing.type !== "disabled"}
        set={(enabled) => host("set_enabled", { id, enabled })}
      />
    </Setting>
    {#if transport.type === "remote" && approved}
      {#if server.signedIn}
        <Setting name="Signed in" about="Its tokens are in your keychain and go only to this server.">
          <Action run={() => host("sign_out", { id })}>Sign out</Action>
        </Setting>
      {:else}
        <Setting name="Not signed in" about="If the service needs an account, sign in with your browser.">
          <Action run={() => host("sign_in", { id })}>Sign in</Action>
        </Setting>
      {/if}
    {/if}
  </div>
</Section>

{#if transport.type === "local"}
  <Section title="Sandbox">
    {#snippet actions()}
      {#if approved && !noSandbox}
        <Button small onclick={() => (editing = true)}>{sandbox ? "Change…" : "Confine it…"}</Button>
      {/if}
    {/snippet}
    {#if sandbox && !noSandbox}
      <dl class="card facts padded">
        <dt>Network</dt>
        <dd>{sandbox.network ? "On" : "Off"}</dd>
        {@render fact("Reads and writes", sandbox.folders)}
        {@render fact("Only reads", sandbox.files)}
        <dt>Your other files</dt>
        <dd>Hidden</dd>
      </dl>
    {:else}
      <Notice tone="warning">
        No sandbox is in force: this server can read your files and use the network without asking. {noSandbox}
      </Notice>
    {/if}
  </Section>
{/if}

<Section title="Trust">
  <div class="card rows">
    <Setting
      name="Contained"
      about={cutOff
        ? "Its sandbox has no network, so what you send it stays on this computer and asks less."
        : "Turn this on only if you know that it cannot reach beyond this computer. Sending to it then asks less."}
    >
      <Switch
        label="Contained"
        on={server.contained}
        disabled={cutOff || !approved}
        set={(contained) => host("set_contained", { id, contained })}
      />
    </Setting>
    <Setting
      name="Public source"
      about="What it returns is public, such as documentation, so quoting it elsewhere does not ask."
    >
      <Switch
        label="Public source"
        on={settings.isPublic({ server: id, place: null })}
        disabled={!approved}
        set={(on) => settings.setPublic({ server: id, place: null }, on)}
      />
    </Setting>
  </div>
</Section>

{#if editing}<SandboxDialog {server} onclose={() => (editing = false)} />{/if}

<style>
  dl {
    align-items: baseline;
  }
</style>
