<script lang="ts">
  import Badge from "../lib/Badge.svelte";
  import Button from "../lib/Button.svelte";
  import { shell } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Action from "../shell/Action.svelte";
  import Page from "../shell/Page.svelte";
  import { go } from "../shell/route.svelte";
  import Section from "../shell/Section.svelte";
  import Setting from "../shell/Setting.svelte";
  import { overview } from "../shell/state.svelte";
  import Switch from "../shell/Switch.svelte";
  import { tour } from "../tour/tour.svelte";
  import CustomClasses from "./CustomClasses.svelte";
  import Exceptions from "./Exceptions.svelte";
  import HttpEndpoint from "./HttpEndpoint.svelte";
  import Retention from "./Retention.svelte";
  import { UserSettings } from "./settings.svelte";

  const settings = new UserSettings();
  const atLogin = new Live(() => shell("start_at_login"));
  const policy = $derived(overview.value?.policy);

  async function setAtLogin(on: boolean): Promise<void> {
    await shell("set_start_at_login", { on });
    atLogin.reload();
  }

  function takeTour(): void {
    tour.again = true;
    go("home");
  }
</script>

<Page title="Settings" about="A change that lets more through asks in the pop-up first.">
  <Loaded live={settings}>
    {#snippet children(value)}
      <Section title="General">
        <div class="card rows">
          <Setting
            name="Strict mode"
            about="Ask every time a tool changes or sends something, whatever you granted before."
          >
            <Switch label="Strict mode" on={value.strict} set={(strict) => settings.change(() => ({ strict }))} />
          </Setting>
          <Setting
            name="Start at login"
            about={atLogin.failure?.message ?? "Assent waits in the tray, so your apps’ first calls are quick."}
          >
            <Switch label="Start at login" on={atLogin.value ?? false} set={setAtLogin} />
          </Setting>
          <Retention {settings} days={value.retentionDays} />
          <HttpEndpoint {settings} port={value.httpPort} />
        </div>
      </Section>
      <CustomClasses {settings} classes={value.classes} />
      <Exceptions {settings} harmless={value.harmless} sources={value.publicSources} />
    {/snippet}
  </Loaded>
  <Section title="This computer">
    <div class="card rows">
      <Setting
        name="Managed policy"
        about={policy
          ? `Your administrator’s rules in ${policy} outrank your grants.`
          : "No administrator has set rules for this computer."}
      >
        <Badge tone={policy ? "accent" : "plain"}>{policy ? "In force" : "None"}</Badge>
      </Setting>
      {#each overview.value?.policyRules ?? [] as rule, index (index)}
        <p class="row small"><span class="grow"><SafeText text={rule} /></span></p>
      {/each}
      <Setting
        name="Sandbox"
        about={overview.value?.noSandbox ?? "New local servers see only the folders that you confirm."}
      >
        <Badge tone={overview.value?.noSandbox ? "warning" : "good"}>
          {overview.value?.noSandbox ? "Not available" : "Available"}
        </Badge>
      </Setting>
      <Setting name="Assent {overview.value?.version}" about="Closing the window leaves it running for your apps.">
        <Button onclick={takeTour}>Take the tour</Button>
        <Action run={() => shell("quit")}>Quit Assent</Action>
      </Setting>
    </div>
  </Section>
</Page>
