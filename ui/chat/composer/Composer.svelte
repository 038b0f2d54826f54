<!-- @component The box to type in. What is in it stays until the chat has taken it. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Cpu from "@lucide/svelte/icons/cpu";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Square from "@lucide/svelte/icons/square";
  import X from "@lucide/svelte/icons/x";
  import { untrack } from "svelte";
  import Button from "../../lib/Button.svelte";
  import { count } from "../../lib/format";
  import type { Attachment, ChatStatus, Prompt, PromptUse } from "../../lib/generated/chat";
  import type { ModelView } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import { Live } from "../../lib/live.svelte";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import { Task } from "../../lib/task.svelte";
  import { attempt } from "../../shell/messages.svelte";
  import { servers } from "../../shell/state.svelte";
  import { chats } from "../commands";
  import AttachDialog from "./AttachDialog.svelte";
  import PromptDialog from "./PromptDialog.svelte";
  import SlashMenu from "./SlashMenu.svelte";

  interface Props {
    id: string;
    status: ChatStatus;
    endpoint: ModelView | undefined;
    draft: string;
    onsetup: () => void;
    onsent: () => void;
  }

  const { id, status, endpoint, draft, onsetup, onsent }: Props = $props();

  const menuId = $props.id();
  const [sending, stopping] = [new Task(), new Task()];
  let box: HTMLTextAreaElement;
  let text: string = $state(untrack(() => draft));
  let attachments: Attachment[] = $state.raw([]);
  let attaching: boolean = $state(false);
  let filling: Prompt | undefined = $state.raw();
  let menu: SlashMenu | undefined = $state();
  let active: string | undefined = $state();

  const chosen = $derived((servers.value ?? []).filter(({ id }) => status.setup.servers?.includes(id) ?? true));
  const isSlash: boolean = $derived(/^\/\S*$/.test(text));
  const prompts = new Live(async () => (isSlash ? chats("prompts", { id }) : []), ["servers"]);
  const ready: boolean = $derived(Boolean(endpoint && status.setup.model));

  $effect(() => {
    void text;
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  });
  $effect(() => box.focus());

  /** The window may be closed at any time, and the draft outlives it. */
  function keep(): void {
    chats("keep_draft", { id, text }).catch(() => {});
  }

  async function deliver(words: string, prompt: PromptUse | null): Promise<void> {
    const typed = text;
    const sent = attachments;
    await chats("send", { id, draft: { text: words, attachments: sent, prompt } });
    // More may have been typed while a question waited.
    if (text.startsWith(typed)) text = text.slice(typed.length);
    attachments = attachments.filter((attachment) => !sent.includes(attachment));
    keep();
    onsent();
  }

  function submit(): void {
    if (status.running || (!text.trim() && attachments.length === 0)) return;
    if (ready) void sending.run(() => deliver(text, null));
    else onsetup();
  }

  function choose(prompt: Prompt): void {
    if (status.running) return;
    if (prompt.arguments.length > 0) filling = prompt;
    else void sending.run(() => deliver("", { name: prompt.name, arguments: {} }));
  }

  const stop = (): Promise<void> => attempt(stopping, () => chats("stop", { id }));

  function press(event: KeyboardEvent): void {
    // Safari ends a composition before it reports the Enter that confirmed it.
    if (event.isComposing || event.keyCode === 229) return;
    if (menu?.press(event)) return event.preventDefault();
    if (event.key === "Escape" && status.running) void stop();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  }
</script>

<div class="composer stack tight">
  {#if sending.failure}
    <Notice tone={sending.failure.declined ? "info" : "danger"}>
      <SafeText text={sending.failure.declined ? "Stopped. Your message was not sent." : sending.failure.message} />
    </Notice>
  {/if}
  {#if isSlash && prompts.value && !prompts.loading}
    <SlashMenu bind:this={menu} bind:active id={menuId} prompts={prompts.value} typed={text} onchoose={choose} />
  {/if}
  <div class="box">
    {#if attachments.length}
      <div class="cluster">
        {#each attachments as attachment (attachment)}
          <Button
            small
            icon={X}
            label="Remove {visible(attachment.name)}"
            onclick={() => ((attachments = attachments.filter((other) => other !== attachment)), box.focus())}
          >
            <span class="truncate"><SafeText text={attachment.name} /></span>
          </Button>
        {/each}
      </div>
    {/if}
    <textarea
      bind:this={box}
      bind:value={text}
      rows="1"
      dir="auto"
      aria-label="Message"
      aria-autocomplete="list"
      aria-controls={menu && active ? menuId : undefined}
      aria-activedescendant={menu ? active : undefined}
      placeholder="Type a message, or / for a prompt"
      autocomplete="off"
      spellcheck="false"
      oninput={keep}
      onkeydown={press}></textarea>
    <div class="tools">
      <Button small variant="quiet" icon={Paperclip} label="Attach a resource" onclick={() => (attaching = true)} />
      <div class="setup">
        <Button small variant={ready ? "quiet" : "plain"} icon={Cpu} onclick={onsetup}>
          <span class="truncate">
            {#if ready}
              <SafeText text="{status.setup.model} at {endpoint?.name}" /> · {count(chosen.length, "server")}
            {:else}
              Choose a model
            {/if}
          </span>
        </Button>
      </div>
      <Button
        small
        variant={status.running ? "plain" : "primary"}
        icon={status.running ? Square : ArrowUp}
        onclick={() => (status.running ? stop() : submit())}
      >
        {status.running ? "Stop" : "Send"}
      </Button>
    </div>
  </div>
</div>

{#if attaching}
  <AttachDialog
    servers={chosen}
    onattach={(attachment) => (attachments = [...attachments, attachment])}
    onclose={() => (attaching = false)}
  />
{:else if filling}
  <PromptDialog prompt={filling} run={(use) => deliver("", use)} onclose={() => (filling = undefined)} />
{/if}

<style>
  .composer {
    flex: none;
    width: 100%;
    max-width: 52rem;
    margin: 0 auto;
    padding: 0.4rem 1.25rem 1rem;
  }
  .box {
    padding: 0.45rem;
    border: 1px solid var(--field-border);
    border-radius: var(--radius-large);
    background: var(--surface);
  }
  .box:has(textarea:focus) {
    border-color: var(--accent);
    outline: 1px solid var(--accent);
  }
  textarea {
    display: block;
    width: 100%;
    max-height: 35vh;
    border: 0;
    outline: 0;
    resize: none;
  }
  .tools {
    display: flex;
    gap: 0.25rem;
    align-items: center;
  }
  .setup {
    display: flex;
    flex: 1;
    min-width: 0;
  }
  .setup :global(button) {
    max-width: 100%;
  }
</style>
