<!-- @component A choice of one among a few, side by side. -->
<script lang="ts" generics="T">
  interface Props {
    label: string;
    options: readonly { value: T; label: string }[];
    value: T;
  }

  let { label, options, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label>
      <input type="radio" {name} checked={option.value === value} onchange={() => (value = option.value)} />
      <span>{option.label}</span>
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex-wrap: wrap;
    padding: 2px;
    border: 1px solid var(--border);
    border-radius: calc(var(--radius) + 2px);
    background: var(--sunken);
  }
  label {
    position: relative;
    flex: auto;
  }
  input[type="radio"] {
    position: absolute;
    width: 100%;
    height: 100%;
    opacity: 0;
    cursor: pointer;
  }
  span {
    display: block;
    padding: 0.18rem 0.65rem;
    border-radius: var(--radius);
    color: var(--muted);
    font-weight: 500;
    text-align: center;
  }
  input:checked + span {
    background: var(--surface);
    color: var(--text);
    box-shadow: 0 0 0 1px var(--field-border);
  }
  input:focus-visible + span {
    outline: 2px solid var(--accent);
  }
</style>
