<script lang="ts">
  import type { Token } from "marked";
  import { visible } from "../../lib/hidden";
  import Code from "./Code.svelte";
  import { decode, known, openable } from "./tokens";

  interface Props {
    tokens: Token[];
    /** The last block is still growing. */
    live: boolean;
    onlink: (url: URL) => void;
  }

  const { tokens, live, onlink }: Props = $props();

  function press(event: KeyboardEvent, url: URL): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onlink(url);
  }
</script>

<!-- Space between these tags would show in the text. A link has no `href`, which the webview could follow. -->
<!-- prettier-ignore -->
{#snippet label(token: { type: string; text: string; tokens?: Token[] })}{#if token.type === "image"}[Image not loaded{token.text && `: ${visible(token.text)}`}]{:else}{@render all(token.tokens, true)}{/if}{/snippet}

{#snippet all(list: Token[] | undefined, inLink: boolean = false)}
  {#each known(list) as token, index (index)}
    {#if token.type === "paragraph"}
      <p dir="auto">{@render all(token.tokens)}</p>
    {:else if token.type === "heading"}
      <h3 dir="auto" class={{ large: token.depth < 3 }}>{@render all(token.tokens)}</h3>
    {:else if token.type === "code"}
      <Code text={token.text} language={token.lang} live={live && (list !== tokens || index === list.length - 1)} />
    {:else if token.type === "blockquote"}
      <blockquote class="stack tight">{@render all(token.tokens)}</blockquote>
    {:else if token.type === "list"}
      <svelte:element this={token.ordered ? "ol" : "ul"} class="list" start={token.start || undefined}>
        {#each token.items as item, place (place)}<li>{@render all(item.tokens)}</li>{/each}
      </svelte:element>
    {:else if token.type === "table"}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
      <div class="scroller card" tabindex="0">
        <table>
          <thead>
            <tr>
              {#each token.header as cell, column (column)}
                <svelte:element this={cell.text ? "th" : "td"} class={cell.align}>
                  {@render all(cell.tokens)}
                </svelte:element>
              {/each}
            </tr>
          </thead>
          <tbody>
            {#each token.rows as row, line (line)}
              <tr>
                {#each row as cell, column (column)}<td class={cell.align}>{@render all(cell.tokens)}</td>{/each}
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
    {:else if token.type === "link" || token.type === "image"}
      {const url = $derived(inLink ? undefined : openable(token.href))}
      {#if url}
        <span role="link" tabindex="0" title={url.href} onclick={() => onlink(url)} onkeydown={(e) => press(e, url)}>
          {@render label(token)}
        </span>
      {:else}
        {@render label(token)}
      {/if}
    {:else if token.type === "strong" || token.type === "em" || token.type === "del"}
      <svelte:element this={token.type}>{@render all(token.tokens, inLink)}</svelte:element>
    {:else if token.type === "codespan"}
      <code>{visible(token.text)}</code>
    {:else if token.type === "br" || (token.type === "html" && /^<br\s*\/?>$/i.test(token.text))}
      <br />
    {:else if token.type === "hr"}
      <hr />
    {:else if token.type === "checkbox"}
      <span role="img" aria-label={token.checked ? "Done" : "To do"}>{token.checked ? "☑ " : "☐ "}</span>
    {:else if token.type === "html"}
      <span class="html">{visible(token.text.trimEnd())}</span>
    {:else if token.type === "text" && token.tokens}
      {@render all(token.tokens, inLink)}
    {:else if token.type === "text" || token.type === "escape"}
      {visible(decode(token.text))}
    {/if}
  {/each}
{/snippet}

{@render all(tokens)}

<style>
  h3 {
    margin-top: 0.3rem;
  }
  .large {
    font-size: 1.15rem;
  }
  .list {
    padding-left: 1.6rem;
  }
  li + li,
  li > :global(:is(p, div, ul, ol)) {
    margin-top: 0.25rem;
  }
  blockquote {
    padding-left: 0.8rem;
    border-left: 3px solid var(--border);
    color: var(--muted);
  }
  code {
    padding: 0.1em 0.3em;
    border-radius: 4px;
    background: var(--sunken);
  }
  hr {
    width: 100%;
    border: 0;
    border-top: 1px solid var(--border);
  }
  [role="link"] {
    color: var(--accent);
    text-decoration: underline;
    cursor: pointer;
  }
  .html {
    white-space: pre-wrap;
  }
  .center {
    text-align: center;
  }
  .right {
    text-align: right;
  }
</style>
