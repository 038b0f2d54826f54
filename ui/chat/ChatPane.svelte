<!-- @component One chat: its heading, its messages and the box to type in. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../lib/Button.svelte";
  import type { ModelView } from "../lib/generated/host";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { href } from "../shell/route.svelte";
  import ChatHeading from "./ChatHeading.svelte";
  import Composer from "./composer/Composer.svelte";
  import { Conversation } from "./conversation.svelte";
  import Transcript from "./messages/Transcript.svelte";
  import SetupDialog from "./models/SetupDialog.svelte";

  interface Props {
    id: string;
    endpoints: ModelView[];
    /** The list of chats is out of date. */
    onchange: () => void;
  }

  const { id, endpoints, onchange }: Props = $props();
  const conversation = new Conversation(untrack(() => id));
  const status = $derived(conversation.status);
  const endpoint: ModelView | undefined = $derived(endpoints.find(({ id }) => id === status?.setup.endpoint));
  let settingUp: boolean = $state(false);
  let transcript: Transcript | undefined = $state();

  function sent(): void {
    transcript?.follow();
    if (location.hash === href("chat")) location.replace(href("chat", id));
    onchange();
  }
</script>

<div class="pane">
  <ChatHeading {id} {status} {onchange} />
  {#if conversation.failure}
    <div class="padded">
      <Notice tone="danger">
        <SafeText text={conversation.failure.message} />
        {#snippet actions()}<Button small onclick={() => conversation.load()}>Try again</Button>{/snippet}
      </Notice>
    </div>
  {:else if status}
    <Transcript bind:this={transcript} {conversation} {status} onsetup={() => (settingUp = true)} />
    <Composer {id} {status} {endpoint} draft={conversation.draft} onsetup={() => (settingUp = true)} onsent={sent} />
    {#if settingUp}
      <SetupDialog
        {id}
        {endpoints}
        setup={status.setup}
        begun={status.length > 0}
        onclose={() => (settingUp = false)}
      />
    {/if}
  {/if}
</div>

<style>
  .pane {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 18rem;
  }
</style>
