//! A Sinew asset as one of Bevy's.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use sinew::JointId;

/// A skeleton with its meshes, clips, controllers and takes. It dereferences to the [`sinew::Asset`].
///
/// Load it with the asset server, or make it [from](From) one that the game has built.
#[derive(Asset, TypePath, Clone)]
pub struct CharacterAsset(pub(crate) Arc<Loaded>);

/// One version of an asset. Characters keep it until they go over to the next.
pub(crate) struct Loaded {
    pub asset: sinew::Asset,
    /// Its path, for messages.
    pub name: String,
    /// No other has it, not even a reload of the same file.
    pub serial: u64,
    /// What has been logged: the action, and the name or the quantity that was wrong.
    logged: Mutex<HashSet<(&'static str, String)>>,
    #[cfg(feature = "render")]
    pub model: std::sync::OnceLock<crate::model::Model>,
}

impl CharacterAsset {
    pub(crate) fn named(asset: sinew::Asset, name: String) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Loaded {
            asset,
            name,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            logged: Mutex::default(),
            #[cfg(feature = "render")]
            model: default(),
        }))
    }
}

impl From<sinew::Asset> for CharacterAsset {
    fn from(asset: sinew::Asset) -> Self {
        Self::named(asset, "an asset made in code".into())
    }
}

impl Deref for CharacterAsset {
    type Target = sinew::Asset;

    fn deref(&self) -> &sinew::Asset {
        &self.0.asset
    }
}

impl Loaded {
    /// The joint of this name, or else of this role, such as `right-hand`.
    pub fn joint(&self, name: &str) -> sinew::Result<JointId> {
        match self.asset.skeleton().joint(name) {
            Err(_) if name.parse::<sinew::rig::Role>().is_ok() => self.asset.role(name),
            found => found,
        }
    }

    /// Logs a failure once, however many characters and frames repeat it.
    pub fn check<T>(
        &self,
        entity: Entity,
        action: &'static str,
        result: sinew::Result<T>,
    ) -> Option<T> {
        result.inspect_err(|cause| self.log_failure(entity, action, cause)).ok()
    }

    #[cold]
    pub fn log_failure(&self, entity: Entity, action: &'static str, cause: &sinew::Error) {
        if self.is_news(action, cause) {
            error!("{}: entity {entity} cannot {action}: {cause}", self.name);
        }
    }

    /// Whether this is the first such failure. Numbers in the message do not count, since they vary.
    pub fn is_news(&self, action: &'static str, cause: &sinew::Error) -> bool {
        let name = match cause {
            sinew::Error::NotFound { name, .. } => name.clone(),
            sinew::Error::BadNumber { what, .. } => (*what).into(),
            _ => String::new(),
        };
        self.logged.lock().is_ok_and(|mut logged| logged.insert((action, name)))
    }
}
