<!-- @component A chat's messages. It keeps to the end until the reader scrolls away. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import { tick } from "svelte";
  import Button from "../../lib/Button.svelte";
  import Empty from "../../lib/Empty.svelte";
  import { count } from "../../lib/format";
  import type { ChatStatus } from "../../lib/generated/chat";
  import Action from "../../shell/Action.svelte";
  import type { Conversation } from "../conversation.svelte";
  import Message from "./Message.svelte";
  import TurnEnd from "./TurnEnd.svelte";

  interface Props {
    conversation: Conversation;
    status: ChatStatus;
    onsetup: () => void;
  }

  const { conversation, status, onsetup }: Props = $props();

  const NEAR_PX = 40;
  let scroller: HTMLElement;
  let following: boolean = $state(true);
  let lastTop = 0;
  const last = $derived(conversation.messages.at(-1));

  /** The first frame draws only what fits the window, and the rest comes in above it. */
  const FIRST_FRAME = 6;
  let drawn: boolean = $state(false);
  $effect(() => void requestAnimationFrame(() => setTimeout(() => (drawn = true))));

  export function follow(): void {
    following = true;
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  /** New text moves the end away too, so only a move upwards counts as leaving it. */
  function scrolled(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    following = scrollHeight - scrollTop - clientHeight < NEAR_PX || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
  }

  function keepToEnd(content: HTMLElement): () => void {
    const observer = new ResizeObserver(() => following && follow());
    observer.observe(content);
    if (content.parentElement) observer.observe(content.parentElement);
    return () => observer.disconnect();
  }

  async function showEarlier(): Promise<void> {
    following = false;
    const fromEnd = scroller.scrollHeight - scroller.scrollTop;
    await conversation.loadEarlier();
    await tick();
    scroller.scrollTop = scroller.scrollHeight - fromEnd;
    if (conversation.earlier === 0) scroller.focus();
  }
</script>

<div class="frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <section bind:this={scroller} aria-label="Conversation" tabindex="0" onscroll={scrolled}>
    <div class="column stack" {@attach keepToEnd}>
      {#if conversation.earlier > 0}
        <div class="middle">
          <Action small variant="quiet" run={showEarlier}>
            Show earlier ({count(conversation.earlier, "message")})
          </Action>
        </div>
      {/if}
      {#each conversation.messages.slice(drawn ? 0 : -FIRST_FRAME) as message (message.index)}
        {#if message.index > 0 && message.index === status.first}
          <p class="middle muted small">The model no longer sees what is above this line.</p>
        {/if}
        <Message {message} live={status.running && message === last} />
      {:else}
        <Empty icon={MessageSquare} title="Ask anything">
          The model can use your servers' tools. Assent asks you before anything new goes to a server or to the model.
        </Empty>
      {/each}
      <TurnEnd id={conversation.id} {status} {last} {onsetup} />
    </div>
  </section>
  {#if !following}<div class="jump"><Button icon={ArrowDown} label="Go to the end" onclick={follow} /></div>{/if}
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  section {
    position: relative;
    height: 100%;
    overflow-y: auto;
    outline-offset: -2px;
  }
  .column {
    max-width: 52rem;
    margin: 0 auto;
    padding: 1.1rem 1.25rem 0.5rem;
  }
  .middle {
    text-align: center;
  }
  p.middle {
    border-top: 1px dashed var(--field-border);
  }
  .jump {
    position: absolute;
    right: 1.5rem;
    bottom: 0.6rem;
  }
</style>
