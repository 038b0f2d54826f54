<!-- @component May this request or result go? -->
<script lang="ts">
  import Inbox from "@lucide/svelte/icons/inbox";
  import Send from "@lucide/svelte/icons/send";
  import Button from "../../lib/Button.svelte";
  import Checkbox from "../../lib/Checkbox.svelte";
  import type { Span } from "../../lib/generated/host";
  import SafeText from "../../lib/SafeText.svelte";
  import type { Choice } from "../frame/Answers.svelte";
  import Excerpt from "../frame/Excerpt.svelte";
  import Facts from "../frame/Facts.svelte";
  import Link from "../frame/Link.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Quote from "../frame/Quote.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import Warnings from "../frame/Warnings.svelte";
  import Who from "../frame/Who.svelte";
  import Hold from "./Hold.svelte";
  import Needs from "./Needs.svelte";
  import Request from "./Request.svelte";

  const { question, ask }: SheetProps<"send"> = $props();

  const SPANS: Record<Span, { label: string; letter: string }> = {
    once: { label: "Allow once", letter: "O" },
    chat: { label: "In this chat", letter: "C" },
    hour: { label: "For an hour", letter: "H" },
    always: { label: "Always", letter: "" },
  };

  let note: string = $state("");
  let noting: boolean = $state(false);
  let forbidding: boolean = $state(false);
  let alwaysHide: boolean = $state(false);
  /** The key of the wider grant that was picked, by the need's place in the list. */
  let wider: Record<string, string> = $state({});

  function allowing(span: Span): Choice {
    const { label, letter } = SPANS[span];
    const keys = (): string[] => (span === "once" ? [] : Object.values(wider).filter(Boolean));
    return {
      label,
      letters: span === ask.lifetimes.at(-1) ? `${letter}A` : letter,
      choose: () => question.answer({ type: "allow", span, wider: keys() }),
    };
  }

  const without: Choice = {
    label: "Send without",
    letters: "W",
    choose: () => question.answer({ type: "without", always: alwaysHide }),
  };
  const choices: Choice[] = $derived([...(ask.without ? [without] : []), ...ask.lifetimes.map(allowing)]);
</script>

<Sheet
  {question}
  icon={ask.isResult ? Inbox : Send}
  sentence={ask.sentence}
  refusal="Deny"
  {choices}
  {note}
  width={choices.length > 4 ? 640 : 560}
>
  <Warnings warnings={ask.warnings} />
  <Facts>
    <dt>{ask.isResult ? "Comes from" : "Asked by"}</dt>
    <dd><Who party={ask.from} /></dd>
    <dt>Goes to</dt>
    <dd><Who party={ask.to} /></dd>
    {#if !ask.isResult}<dt>Action</dt>
      <dd>
        <code><Excerpt text={ask.action} most={80} /></code>
        {#if ask.description?.trim()}<Quote text={ask.description} most={90} />{/if}
      </dd>{/if}
  </Facts>
  <Request {question} {ask} />
  {#if ask.isResult && ask.without}
    <Checkbox
      bind:checked={alwaysHide}
      hint={ask.to.kind === "app"
        ? "“Send without” leaves stand-ins. The app’s own tools, such as its editor and shell, will see only the stand-ins."
        : "“Send without” leaves stand-ins, and the model will see only those."}
    >
      With “Send without”, always hide such values from <SafeText text={ask.to.name} />
    </Checkbox>
  {/if}
  <Needs groups={ask.groups} lasting={ask.lifetimes.some((span) => span !== "once")} bind:wider />
  {#each ask.notes as line, index (index)}<p class="muted small"><SafeText text={line} /></p>{/each}

  {#snippet extras()}
    {#if noting}
      <input
        type="text"
        aria-label="Note to the caller, sent when you deny"
        placeholder="Say why, or what to do instead. It is sent when you deny."
        maxlength="1000"
        autocomplete="off"
        bind:value={note}
        onkeydown={(event) =>
          event.key === "Enter" && !event.isComposing && question.answer({ type: "deny", note: note.trim() || null })}
        {@attach (input) => input.focus()}
      />
    {/if}
    <div class="lesser cluster">
      {#if !noting}<Link onclick={() => (noting = true)}>Deny with a note…</Link>{/if}
      {#if ask.never}<Link aria-expanded={forbidding} onclick={() => (forbidding = !forbidding)}>
          Never allow…
        </Link>{/if}
      {#if ask.heldUntil !== null}<Hold until={ask.heldUntil} />{/if}
    </div>
    {#if ask.never && forbidding}
      <div class="cluster">
        <p class="grow small"><Excerpt text="{ask.never}. You can undo this in Grants." most={240} /></p>
        <Button variant="danger" small onclick={() => question.answer({ type: "never" })}>Deny for good</Button>
      </div>
    {/if}
  {/snippet}
</Sheet>

<style>
  .lesser {
    column-gap: 1rem;
  }
</style>
