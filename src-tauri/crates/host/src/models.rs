//! Model endpoints as recipients. The chat crate talks to them.

use assent_consent::Id;
use assent_store::servers::{MASK, Remote, Transport};
use url::Url;

use crate::api::{Answer, Ask, Endpoint, ModelAccess, ModelView};
use crate::apps::{checked_name, everyday_classes};
use crate::trust::{Model, Trust};
use crate::{Failure, Host};

impl Endpoint {
    /// An endpoint's URL follows the same rules as a remote server's.
    fn as_transport(&self) -> Transport {
        Transport::Remote(Remote { url: self.url.clone(), ..Remote::default() })
    }

    pub(crate) fn masked(&self) -> Self {
        let url = if let Transport::Remote(remote) = self.as_transport().masked() {
            remote.url
        } else {
            String::new()
        };
        Self { format: self.format.clone(), url, key: self.key.as_ref().map(|_| MASK.into()) }
    }

    /// Local endpoints take any word as a key, and such a word would be found in ordinary text.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = String> {
        self.as_transport().secrets().into_iter().chain(self.key.clone().filter(|key| key.len() >= 12))
    }
}

fn gone() -> Failure {
    Failure::new("That model endpoint is no longer set up.")
}

impl Host {
    /// The approved model endpoints.
    pub async fn models(&self) -> Result<Vec<ModelView>, Failure> {
        let world = self.core().await?.world();
        let view = |(id, model): (&Id, &Model)| ModelView {
            id: id.clone(),
            name: model.name.clone(),
            endpoint: model.endpoint.masked(),
            access: model.access.clone(),
        };
        let mut models: Vec<_> = world.trust.models.iter().map(view).collect();
        models.sort_by_key(|model| model.name.to_lowercase());
        Ok(models)
    }

    /// An endpoint with its key.
    pub async fn endpoint(&self, model: &Id) -> Result<Endpoint, Failure> {
        self.core()
            .await?
            .world()
            .trust
            .models
            .get(model)
            .map(|model| model.endpoint.clone())
            .ok_or_else(gone)
    }

    /// The key for the chat's files. Without a keychain there is none, and nothing may be stored.
    pub async fn sealing_key(&self) -> Result<Option<[u8; 32]>, Failure> {
        Ok(self.core().await?.sealing_key())
    }

    /// Adds a model endpoint, or changes the one with this id. Only a new name alone does not ask.
    pub async fn save_model(
        &self,
        id: Option<Id>,
        name: String,
        mut endpoint: Endpoint,
    ) -> Result<Id, Failure> {
        let (core, name) = (self.core().await?, checked_name(&name)?);
        let world = core.world();
        let old = id.as_ref().map(|id| world.trust.models.get(id).ok_or_else(gone)).transpose()?;
        endpoint.url = endpoint.url.trim().into();
        endpoint.key = endpoint.key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        let same_place = old.filter(|old| old.endpoint.masked().url == endpoint.url);
        if let Some(old) = same_place {
            endpoint.url = old.endpoint.url.clone();
        }
        if endpoint.key.as_deref() == Some(MASK) {
            let retype = || Failure::new("Type the key again: a stored key never goes to another address.");
            endpoint.key = same_place.ok_or_else(retype)?.endpoint.key.clone();
        }
        endpoint.as_transport().validate().map_err(Failure::new)?;

        let id = id.unwrap_or_else(|| assent_store::random_id().into());
        if old.is_some_and(|old| old.endpoint == endpoint && old.name != name) {
            core.amend(|trust| _ = trust.models.get_mut(&id).map(|model| model.name = name)).await?;
            return Ok(id);
        }
        let on_this_computer = Url::parse(&endpoint.url).is_ok_and(|url| match url.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(url::Host::Domain("localhost")),
        });
        let fresh = || ModelAccess { classes: everyday_classes(), contained: false };
        let ask = Ask::Model {
            name: name.clone(),
            url: endpoint.masked().url,
            on_this_computer,
            classes: world.grantable_classes(),
            proposed: same_place.map_or_else(fresh, |old| old.access.clone()),
        };
        let (Answer::Model { mut access }, approval) = core.asks.put(ask).await? else {
            return Err(Failure::Declined);
        };
        access.contained &= on_this_computer;
        if old.is_some() && same_place.is_none() {
            // Another address is another recipient. What was forbidden stays so.
            core.narrow(&core.allowances_of(&id), |_| {}).await?;
        }
        let model = Model { name, endpoint, access };
        core.adjust(Some(approval), |trust: &mut Trust| _ = trust.models.insert(id.clone(), model.clone()))
            .await?;
        Ok(id)
    }

    /// Removes a model endpoint with its key and grants.
    pub async fn remove_model(&self, id: Id) -> Result<(), Failure> {
        let core = self.core().await?;
        core.narrow(&core.engine.grants_of(&id), |trust| _ = trust.models.remove(&id)).await
    }
}
