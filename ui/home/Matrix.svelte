<!-- @component Recipients by classes. -->
<script lang="ts">
  import Lock from "@lucide/svelte/icons/lock";
  import { classLook } from "../lib/classes";
  import { count } from "../lib/format";
  import type { MatrixCell, MatrixRow } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { PARTY_ICONS } from "../shell/parties";
  import Section from "../shell/Section.svelte";
  import RuleDialog from "./RuleDialog.svelte";
  import { RULES } from "./rules";

  const matrix = new Live(() => host("matrix"), ["grants", "servers", "apps", "models", "overview"]);
  let opened: { row: MatrixRow; name: string; cell: MatrixCell } | undefined = $state.raw();

  /** What really happens, which for a contained recipient is more than its grants say. */
  function shown(row: MatrixRow, cell: MatrixCell): { rule: MatrixCell["rule"]; word: string } {
    if (cell.rule === "asks" && row.contained) return { rule: "allowed", word: RULES.allowed.word };
    if (cell.rule === "asks" && cell.values > 0) return { rule: "allowed", word: count(cell.values, "value") };
    return { rule: cell.rule, word: RULES[cell.rule].word };
  }
</script>

<Loaded live={matrix}>
  {#snippet children({ classes, rows })}
    {#if rows.length > 0}
      <Section title="Who may receive what" about="Choose a cell to change it. Allowing more asks in the pop-up.">
        <Paged items={rows} size={10}>
          {#snippet children(page)}
            <div class="card scroller">
              <table>
                <thead>
                  <tr>
                    <th scope="col">Recipient</th>
                    {#each classes as name (name)}
                      {const look = $derived(classLook(name))}
                      <th scope="col" class="class" title={visible(look.word)}>
                        <look.icon aria-hidden={true} /><span class="truncate"><SafeText text={look.word} /></span>
                      </th>
                    {/each}
                  </tr>
                </thead>
                <tbody>
                  {#each page as row (row.recipient.id)}
                    {const Glyph = $derived(PARTY_ICONS[row.recipient.type])}
                    <tr>
                      <th scope="row" title={visible(row.name)}>
                        <span class="who">
                          <Glyph aria-hidden={true} /><span class="truncate"><SafeText text={row.name} /></span>
                        </span>
                        {#if row.contained}<span class="contained muted small">Contained</span>{/if}
                      </th>
                      {#each row.cells as cell, index (index)}
                        {const name = $derived(classes[index] ?? "")}
                        {const { rule, word } = $derived(shown(row, cell))}
                        {const Mark = $derived(cell.policy ? Lock : RULES[rule].icon)}
                        <td>
                          <button
                            type="button"
                            class={rule}
                            aria-label={visible(
                              `${classLook(name).word} to ${row.name}: ${word}${cell.policy ? ", by policy" : ""}`,
                            )}
                            onclick={() => (opened = { row, name, cell })}
                          >
                            {#if Mark}<Mark aria-hidden={true} />{/if}{word}
                          </button>
                        </td>
                      {/each}
                    </tr>
                  {/each}
                </tbody>
              </table>
            </div>
          {/snippet}
        </Paged>
      </Section>
    {/if}
  {/snippet}
</Loaded>

{#if opened}<RuleDialog {...opened} onclose={() => (opened = undefined)} />{/if}

<style>
  .class {
    max-width: 7.5rem;
    padding-inline: 0.2rem;
    font-size: 0.82rem;
    text-align: center;
  }
  tbody th {
    min-width: 7rem;
    max-width: 10rem;
    font-weight: 500;
  }
  .who {
    display: flex;
    gap: 0.4rem;
    align-items: center;
  }
  .contained {
    margin-left: 1.55rem;
    font-weight: 400;
  }
  td {
    padding: 0.25rem 0.15rem;
  }
  td:last-child {
    padding-right: 0.5rem;
  }
  button {
    display: flex;
    gap: 0.2rem;
    align-items: center;
    justify-content: center;
    width: 100%;
    min-width: 4.9rem;
    min-height: 1.85rem;
    padding: 0 0.2rem;
    border: 1px solid transparent;
    border-radius: var(--radius);
    background: none;
    color: var(--muted);
    font-size: 0.82rem;
    white-space: nowrap;
    cursor: pointer;
  }
  button:hover {
    border-color: currentColor;
  }
  .allowed {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .hidden {
    background: var(--sunken);
    color: var(--text);
  }
  .never {
    background: var(--danger-soft);
    color: var(--danger);
  }
</style>
