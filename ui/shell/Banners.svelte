<!-- @component What the user must know on every screen. -->
<script lang="ts">
  import Button from "../lib/Button.svelte";
  import type { Overview } from "../lib/generated/host";
  import { host } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Action from "./Action.svelte";
  import TaskDialog from "./TaskDialog.svelte";

  const { overview }: { overview: Overview } = $props();
  const keychain = $derived(overview.keychain);
  let resetting: boolean = $state(false);
</script>

{#if keychain.type === "opening"}
  <Notice tone="busy">Opening your keychain. If it asks to be unlocked, requests wait until you do.</Notice>
{:else if keychain.type === "locked"}
  <Notice tone="warning">
    <strong>Your keychain is locked.</strong> Requests are held until you unlock it.
    {#snippet actions()}<Action small run={() => host("retry_keychain")}>Unlock</Action>{/snippet}
  </Notice>
{:else if keychain.type === "absent"}
  <Notice tone="warning">
    <strong>No keychain was found.</strong> Approvals and secrets last only until you quit. To keep them, install a keychain
    such as GNOME Keyring or KWallet and start Assent again.
  </Notice>
{:else if keychain.type === "unreadable"}
  <Notice tone="danger">
    <strong>Nothing is sent, because your approvals cannot be read.</strong>
    <SafeText text={keychain.reason} />
    {#snippet actions()}
      <Action small run={() => host("retry_keychain")}>Try again</Action>
      <Button small onclick={() => (resetting = true)}>Start afresh…</Button>
    {/snippet}
  </Notice>
{/if}

{#if overview.paused}
  <Notice tone="warning">
    <strong>Everything is paused.</strong> No request reaches a server, and no result leaves.
    {#snippet actions()}<Action small run={() => host("set_paused", { paused: false })}>Resume</Action>{/snippet}
  </Notice>
{/if}

{#each overview.problems as problem, index (index)}
  <Notice tone="danger"><SafeText text={problem} /></Notice>
{/each}

{#if resetting}
  <TaskDialog
    title="Start afresh?"
    action="Start afresh"
    danger
    run={() => host("reset_keychain")}
    onclose={() => (resetting = false)}
  >
    <p>
      The damaged records are set aside. You will approve your servers, enter their secrets and connect your apps again.
    </p>
  </TaskDialog>
{/if}
