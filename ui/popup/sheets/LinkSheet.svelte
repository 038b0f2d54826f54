<!-- @component A server wants a page opened, or needs a sign-in. The address is text, and nothing is fetched. -->
<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import LogIn from "@lucide/svelte/icons/log-in";
  import SafeText from "../../lib/SafeText.svelte";
  import Facts from "../frame/Facts.svelte";
  import type { SheetProps } from "../frame/question.svelte";
  import Quote from "../frame/Quote.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import Warnings from "../frame/Warnings.svelte";
  import Who from "../frame/Who.svelte";
  import NotNow from "./NotNow.svelte";

  const { question, ask }: SheetProps<"link"> = $props();

  const warnings: string[] = $derived([
    ...(/(^|\.)xn--/i.test(ask.host) ? ["This site’s name has letters that can imitate another site’s."] : []),
    ...(/^http:/i.test(ask.url) ? ["The connection to this site is not encrypted."] : []),
  ]);
</script>

<Sheet
  {question}
  icon={ask.signIn ? LogIn : ExternalLink}
  sentence={ask.signIn ? `Sign in to ${ask.server.name} at ${ask.host}?` : `Open ${ask.host} for ${ask.server.name}?`}
  refusal="Decline"
  choices={[{ label: "Open in browser", letters: "A", choose: () => question.answer({ type: "confirm" }) }]}
>
  <Warnings {warnings} />
  <Facts>
    <dt>Asked by</dt>
    <dd><Who party={ask.server} /></dd>
    {#if ask.message.trim()}
      <dt>Reason</dt>
      <dd>
        {#if ask.signIn}<SafeText text={ask.message} />{:else}<Quote text={ask.message} most={400} />{/if}
      </dd>
    {/if}
    <dt>Site</dt>
    <dd><strong><SafeText text={ask.host} /></strong></dd>
    <dt>Address</dt>
    <dd class="mono"><SafeText text={ask.url} /></dd>
  </Facts>
  <p class="muted small">Assent cannot see or hold back what you enter on that page.</p>
  {#snippet extras()}<NotNow {question} />{/snippet}
</Sheet>
