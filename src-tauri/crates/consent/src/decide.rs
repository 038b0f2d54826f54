//! The cheap step: holds a request's needs against policy and grants.

use std::collections::HashSet;
use std::sync::Arc;

use crate::engine::Settings;
use crate::required::{Assessor, EveryTime};
use crate::without::Cut;
use crate::{
    Basis, Effect, Engine, Id, Inspected, Need, Permit, Question, Reason, Recipient, Refusal, Subject,
    inspect,
};

/// Hiding one value can bring another to light. After this many rounds the user is asked.
const HIDING_ROUNDS: usize = 3;

/// What happens to a request.
#[derive(Debug)]
pub enum Verdict {
    /// It may go.
    Permit(Permit),
    /// The user must be asked.
    Ask(Question),
    /// It may not go, and nobody is asked.
    Refuse(Refusal),
}

#[derive(Default)]
struct Judgement {
    missing: Vec<Need>,
    every_time: Option<EveryTime>,
    hide: HashSet<Subject>,
    used: Vec<Id>,
}

impl Engine {
    /// Decides a request under the rules, grants and policy of this moment.
    pub fn decide(&self, inspected: Inspected, now: i64) -> Verdict {
        self.conclude(inspected, None, now)
    }

    /// Decides a waiting question again, after grants, rules or policy changed.
    pub fn reconsider(&self, question: Question, now: i64) -> Verdict {
        self.decide(*question.inspected, now)
    }

    /// The user's yes to what the question showed. A "never" or a policy that came meanwhile still
    /// refuses, and a need that was not shown is asked about.
    pub fn allow(&self, question: Question, now: i64) -> Verdict {
        self.conclude(*question.inspected, Some(&question.missing.iter().collect()), now)
    }

    /// Decides a permitted request again: after a long wait, or because its server asks to continue it.
    /// What the user allowed for this one request stays allowed, and a grant that was revoked does not.
    pub fn recheck(&self, sent: &crate::Sent, now: i64) -> Verdict {
        let allowed = sent.0.past.answered.as_ref().map(|needs| needs.iter().collect());
        self.conclude(Inspected::clone(&sent.0), allowed.as_ref(), now)
    }

    /// Whether [`Engine::reconsider`] would have to inspect the question's request again.
    pub fn must_inspect_again(&self, question: &Question) -> bool {
        is_stale(&question.inspected, &self.settings())
    }

    /// `allowed` holds the needs that the user has just said yes to, if they were asked.
    pub(crate) fn conclude(
        &self,
        mut inspected: Inspected,
        allowed: Option<&HashSet<&Need>>,
        now: i64,
    ) -> Verdict {
        let settings = self.settings();
        if is_stale(&inspected, &settings) {
            inspected = self.examine(inspected.request, inspected.past, &settings, now);
        }
        let mut used = Vec::new();
        let mut rounds = 0..HIDING_ROUNDS;
        let judgement = loop {
            let mut judgement = match self.judge(&inspected, &settings, now) {
                Ok(judgement) => judgement,
                Err(reason) => return Verdict::Refuse(Refusal::new(&inspected, reason)),
            };
            used.append(&mut judgement.used);
            if judgement.hide.is_empty() || rounds.next().is_none() {
                break judgement;
            }
            let assessor = Assessor { rules: &settings.rules, keys: &self.keys, inspected: &inspected };
            let hidden = inspected
                .marks
                .iter()
                .filter(|mark| assessor.value(mark).is_some_and(|s| judgement.hide.contains(&s)));
            inspected = self.reduce(&inspected, hidden.map(Cut::of).collect(), now);
        };
        used.sort();
        used.dedup();
        if let Err(reason) = enforce(&inspected, &settings, &judgement.missing) {
            return Verdict::Refuse(Refusal::new(&inspected, reason));
        }
        let basis = match allowed {
            _ if settings.unattended.is_some() => Basis::Policy,
            Some(allowed) if judgement.missing.iter().all(|need| allowed.contains(need)) => Basis::Answer,
            None if judgement.missing.is_empty() && judgement.every_time.is_none() => {
                if used.is_empty() {
                    Basis::NothingNew
                } else {
                    Basis::Grants
                }
            }
            _ => {
                let Judgement { missing, every_time, .. } = judgement;
                return Verdict::Ask(self.question(inspected, missing, every_time, used, &settings));
            }
        };
        self.grants.read().touch(&used, now);
        inspected.past.answered = (basis == Basis::Answer).then_some(judgement.missing);
        Verdict::Permit(Permit::new(inspected, basis, used))
    }

    fn judge(&self, inspected: &Inspected, settings: &Settings, now: i64) -> Result<Judgement, Reason> {
        if let Some(fault) = &inspected.past.fault {
            return Err(fault.clone());
        }
        if is_for_the_person(inspected) {
            return Ok(Judgement::default());
        }
        let required = Assessor { rules: &settings.rules, keys: &self.keys, inspected }.required()?;
        let mut judgement = Judgement { every_time: required.every_time, ..Judgement::default() };
        if settings.unattended.is_some() {
            judgement.missing.extend(required.needs);
            return Ok(judgement);
        }
        let (grants, longest) = (self.grants.read(), settings.longest_grant());
        let asked = required.needs.into_iter().map(|need| (need, true));
        for (need, asks) in asked.chain(required.waived.into_iter().map(|need| (need, false))) {
            let Some(grant) = grants.find(&need, &inspected.request.caller, now, longest) else {
                judgement.missing.extend(asks.then_some(need));
                continue;
            };
            match (grant.effect, need.subject()) {
                (Effect::Allow, _) => {}
                (Effect::Hide, Some(subject)) if inspected.is_delivery() => {
                    judgement.hide.insert(subject.clone());
                    judgement.missing.push(need);
                }
                _ => return Err(Reason::Never { grant: Box::new(grant.clone()) }),
            }
            judgement.used.push(grant.id.clone());
        }
        Ok(judgement)
    }
}

/// Only [`Engine::observe`] makes a delivery that names a server and has no fault.
fn is_for_the_person(inspected: &Inspected) -> bool {
    inspected.is_delivery() && matches!(inspected.request.recipient, Recipient::Server { .. })
}

/// Whether the rules changed in a way that would have made the inspection see something else.
fn is_stale(inspected: &Inspected, settings: &Settings) -> bool {
    !Arc::ptr_eq(&inspected.scanner, &settings.scanner)
        || inspected.writes != inspect::writes(settings, &inspected.request, inspected.least)
        || settings.rules.tool(&inspected.request).is_some_and(|tool| tool.hints != inspected.hints)
}

/// Holds a request against the policies, which outrank every grant and mark.
fn enforce(inspected: &Inspected, settings: &Settings, needs: &[Need]) -> Result<(), Reason> {
    if is_for_the_person(inspected) {
        return Ok(());
    }
    settings.policies()?.try_for_each(|policy| policy.forbids(inspected, &settings.rules))?;
    settings.unattended.iter().try_for_each(|policy| policy.allows(inspected, &settings.rules, needs))
}
