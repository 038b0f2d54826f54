//! Lists and revokes grants, one by one or as a table of recipients by classes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use assent_consent::{Effect, Grant, Id, Lifetime, Need, Recipient, Subject};
use assent_detect::Class;

use crate::api::{ClassRule, GrantFilter, GrantPage, GrantView, Matrix, MatrixCell, MatrixRow, Standing};
use crate::core::{Core, World};
use crate::failure::blocking;
use crate::trust::Trust;
use crate::{Failure, Host, now};

const UNUSED_AFTER_MS: i64 = 30 * 24 * 60 * 60 * 1000;
/// The most rules that a question names.
const MOST_NAMED: usize = 10;

impl Host {
    /// Up to `limit` matching grants, from `offset`.
    pub async fn grants(
        &self,
        filter: GrantFilter,
        offset: usize,
        limit: usize,
    ) -> Result<GrantPage, Failure> {
        let matching = self.core().await?.matching(filter).await?;
        let (total, unused) = (matching.len(), matching.iter().filter(|grant| grant.unused).count());
        Ok(GrantPage { total, unused, grants: matching.into_iter().skip(offset).take(limit).collect() })
    }

    /// Revokes every matching grant and says how many. Lifting a "never" or a "hide" rule widens
    /// access, so that asks, once the grants are gone.
    pub async fn revoke(&self, filter: GrantFilter) -> Result<usize, Failure> {
        let core = self.core().await?;
        let matching = core.matching(filter).await?;
        let (grants, rules): (Vec<_>, Vec<_>) =
            matching.iter().partition(|grant| grant.rule == ClassRule::Allowed);
        let ids =
            |views: &[&GrantView]| views.iter().map(|view| Id::from(view.id.as_str())).collect::<Vec<_>>();
        core.narrow(&ids(&grants), |_| {}).await?;
        if rules.is_empty() {
            return Ok(grants.len());
        }
        let sentence = format!("Lift {}?", assent_detect::plural("rule", rules.len()));
        let details = rules.iter().take(MOST_NAMED).map(|rule| rule.sentence.clone()).collect();
        match core.asks.confirm(sentence, details, "Lift").await {
            Ok(approval) => core.lift(&approval, &ids(&rules)).await.map(|()| matching.len()),
            Err(Failure::Declined) if !grants.is_empty() => Ok(grants.len()),
            Err(failure) => Err(failure),
        }
    }

    /// Recipients by classes.
    pub async fn matrix(&self) -> Result<Matrix, Failure> {
        let core = self.core().await?;
        let (world, shares) = (core.world(), core.shares());
        let Trust { apps, models, .. } = &*world.trust;
        let servers = world.servers.iter().filter(|server| server.approved.is_some());
        let recipients = (servers
            .map(|s| (Recipient::Server { id: s.id.clone() }, s.is_contained(&core.support))))
        .chain(apps.keys().map(|id| (Recipient::App { id: id.clone() }, false)))
        .chain(
            models.iter().map(|(id, model)| (Recipient::Model { id: id.clone() }, model.access.contained)),
        );
        let classes = world.classes();
        let rows = recipients.map(|(recipient, contained)| {
            let cell = |class: &Class| {
                let grants = shares.get(&(recipient.clone(), class.clone())).map_or(&[][..], Vec::as_slice);
                MatrixCell {
                    rule: class_rule(&world, &recipient, class, grants),
                    values: grants
                        .iter()
                        .filter(|grant| !is_for_class(grant) && grant.effect == Effect::Allow)
                        .count(),
                    policy: core.engine.forbidden_class(&recipient, class),
                }
            };
            MatrixRow {
                name: world.name(recipient.id()),
                cells: classes.iter().map(cell).collect(),
                recipient,
                contained,
            }
        });
        Ok(Matrix { rows: rows.collect(), classes })
    }

    /// Sets one cell of the matrix.
    pub async fn set_class_rule(
        &self,
        recipient: Recipient,
        class: Class,
        rule: ClassRule,
    ) -> Result<(), Failure> {
        let core = self.core().await?;
        if rule == ClassRule::Allowed && class == Class::Secret {
            return Err(Failure::new("A secret is allowed value by value, in the pop-up."));
        }
        if rule == ClassRule::Hidden && matches!(recipient, Recipient::Server { .. }) {
            return Err(Failure::new("Only apps and models get stand-ins."));
        }
        let (world, id) = (core.world(), recipient.id());
        let old = core.shares().remove(&(recipient.clone(), class.clone())).unwrap_or_default();
        let name = world.name(id);
        let sentence = match rule {
            ClassRule::Allowed => format!("Let {name} receive {class} data without asking?"),
            ClassRule::Asks => format!("Let {name} ask for {class} data again?"),
            ClassRule::Hidden | ClassRule::Never => format!("Give {name} stand-ins for {class} data?"),
        };
        let widens = rule < class_rule(&world, &recipient, &class, &old);
        let approval = core.confirm_if(widens, sentence, Vec::new(), "Allow").await?;

        // The new rule comes first, so that a crash in between leaves the stricter of the two.
        let need =
            Need::Share { recipient: recipient.clone(), subject: Subject::Class { class: class.clone() } };
        let new = rule.effect().map(|effect| core.engine.grant(need, effect, Lifetime::Always, now()));
        let replaced = old.into_iter().filter(|old| {
            new.as_ref().is_none_or(|new| new.id != old.id)
                && (is_for_class(old) || old.effect == Effect::Allow)
        });
        let mut replaced: Vec<_> = replaced.map(|old| old.id).collect();
        match &approval {
            Some(approval) => core.store_grants(approval, new.into_iter().collect()).await?,
            None if rule == ClassRule::Allowed => return Ok(()),
            None => new.into_iter().for_each(|rule| core.impose(rule)),
        }
        if rule != ClassRule::Allowed {
            replaced.extend(core.flows_of(id, &class));
        }
        let withdraw = |trust: &mut Trust| {
            let app = trust.apps.get_mut(id).map(|app| &mut app.access.classes);
            let classes = app.or(trust.models.get_mut(id).map(|model| &mut model.access.classes));
            classes.into_iter().for_each(|classes| classes.retain(|held| *held != class));
        };
        core.narrow(&replaced, withdraw).await
    }
}

impl Core {
    async fn matching(self: &Arc<Self>, filter: GrantFilter) -> Result<Vec<GrantView>, Failure> {
        let logged = self.read_log(|_, reader| reader.last_uses()).await.unwrap_or_default();
        let core = self.clone();
        blocking(move || {
            let (world, search) = (core.world(), filter.search.to_lowercase());
            let ids: Option<std::collections::HashSet<_>> =
                filter.ids.as_ref().map(|ids| ids.iter().map(String::as_str).collect());
            let expired: std::collections::HashSet<_> =
                core.engine.expired_grants(now()).into_iter().collect();
            let grants = core.engine.grants().into_iter().filter(|(grant, _)| {
                !expired.contains(&grant.id)
                    && filter.recipient.as_ref().is_none_or(|id| grant.need.recipient().id() == id)
                    && ids.as_ref().is_none_or(|ids| ids.contains(grant.id.as_str()))
            });
            let mut views: Vec<_> = grants.map(|(grant, used)| view(&world, &logged, grant, used)).collect();
            views.retain(|view| {
                let sentence = if search.is_empty() { String::new() } else { view.sentence.to_lowercase() };
                (view.unused || !filter.unused)
                    && search.split_whitespace().all(|word| sentence.contains(word))
            });
            views.sort_by(|a, b| (&a.recipient_name, &a.recipient).cmp(&(&b.recipient_name, &b.recipient)));
            Ok::<_, Failure>(views)
        })
        .await
    }

    /// The grants that allow something towards the recipient `id`.
    pub(crate) fn allowances_of(&self, id: &Id) -> Vec<Id> {
        self.allowances(|need| need.recipient().id() == id)
    }

    /// The grants that let the server `id` pass `class` on to some destination.
    fn flows_of(&self, id: &Id, class: &Class) -> Vec<Id> {
        self.allowances(|need| matches!(need, Need::Flow { server, subject, .. } if server == id && subject.class() == Some(class)))
    }

    fn allowances(&self, wanted: impl Fn(&Need) -> bool) -> Vec<Id> {
        let grants = self.engine.grants().into_iter().map(|(grant, _)| grant);
        grants
            .filter(|grant| grant.effect == Effect::Allow && wanted(&grant.need))
            .map(|grant| grant.id)
            .collect()
    }

    /// The grants about showing a class, or one secret, to a recipient.
    fn shares(&self) -> HashMap<(Recipient, Class), Vec<Grant>> {
        let mut shares = HashMap::<_, Vec<_>>::new();
        for (grant, _) in self.engine.grants() {
            if let Need::Share { recipient, subject } = &grant.need
                && let Some(class) = subject.class()
            {
                shares.entry((recipient.clone(), class.clone())).or_default().push(grant);
            }
        }
        shares
    }
}

impl ClassRule {
    fn of(effect: Effect) -> Self {
        match effect {
            Effect::Allow => Self::Allowed,
            Effect::Hide => Self::Hidden,
            Effect::Never => Self::Never,
        }
    }

    fn effect(self) -> Option<Effect> {
        [Effect::Allow, Effect::Hide, Effect::Never].into_iter().find(|effect| Self::of(*effect) == self)
    }
}

fn is_for_class(grant: &Grant) -> bool {
    matches!(grant.need.subject(), Some(Subject::Class { .. }))
}

fn class_rule(world: &World, recipient: &Recipient, class: &Class, grants: &[Grant]) -> ClassRule {
    let Trust { apps, models, .. } = &*world.trust;
    let chosen = apps.get(recipient.id()).map(|app| &app.access.classes);
    let chosen = chosen.or(models.get(recipient.id()).map(|model| &model.access.classes));
    let chosen = chosen.is_some_and(|classes| classes.contains(class)).then_some(ClassRule::Allowed);
    let rules = grants.iter().filter(|grant| is_for_class(grant)).map(|grant| ClassRule::of(grant.effect));
    rules.chain(chosen).max().unwrap_or(ClassRule::Asks)
}

fn view(world: &World, logged: &BTreeMap<String, i64>, grant: Grant, used: Option<i64>) -> GrantView {
    let (recipient, last_used) = (grant.need.recipient(), used.max(logged.get(grant.id.as_str()).copied()));
    GrantView {
        id: grant.id.to_string(),
        recipient_name: world.name(recipient.id()),
        sentence: grant.sentence(&|id| world.name(id)),
        class: grant.need.subject().and_then(Subject::class).cloned(),
        rule: ClassRule::of(grant.effect),
        created: grant.created,
        last_used,
        expires: if let Lifetime::Until { time } = grant.lifetime { Some(time) } else { None },
        for_chat: matches!(grant.lifetime, Lifetime::Chat { .. }),
        unused: grant.effect == Effect::Allow
            && now() - last_used.unwrap_or(0).max(grant.created) > UNUSED_AFTER_MS,
        suspended: world.server(recipient.id()).is_ok_and(|server| server.standing == Standing::Changed),
        recipient,
    }
}
