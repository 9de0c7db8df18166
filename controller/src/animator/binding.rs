//! How channels are bound to a target.

use std::sync::Arc;

use bedrock_json::{Diagnostic, quoted};
use molang::internal::OwnerId;

use super::claims::Writer;
use super::{Channel, Claims, Kind, Target, TargetId, Value, codes};

/// The properties that a writer has claimed.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub target: TargetId,
    /// The id of the [`Claims`] that it claimed in.
    claims: OwnerId,
    writer: Writer,
    /// [`Claims::revocations`] just after it claimed.
    revocations: u64,
    /// For each channel, its property and its claim.
    properties: Box<[(usize, usize)]>,
}

impl Binding {
    /// Claims all the channels or none, and gives their baselines too.
    pub fn new(
        name: &Arc<str>,
        channels: &[Channel],
        target: &(impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<(Self, Vec<Value>), Diagnostic> {
        let resolved = channels.iter().map(|channel| resolve(channel, target));
        let (properties, baselines): (Vec<_>, _) = resolved.collect::<Result<_, _>>()?;
        let target = target.id();
        let writer = Writer::new(name);
        let properties = properties.into_iter().zip(channels).map(|(property, channel)| {
            (property, claims.claim(&writer, (target, property), channel.path()))
        });
        let properties = properties.collect();
        Ok((
            Self {
                properties,
                target,
                claims: claims.id,
                writer,
                revocations: claims.revocations(),
            },
            baselines,
        ))
    }

    #[inline]
    pub fn check_target(&self, target: &(impl Target + ?Sized)) -> Result<(), Diagnostic> {
        if target.id() == self.target { Ok(()) } else { Err(self.missing_target()) }
    }

    #[inline]
    pub fn check_claims(&self, claims: &Claims) -> Result<(), Diagnostic> {
        if claims.id == self.claims {
            return Ok(());
        }
        let message = "this step needs the claims that were given to `play`";
        Err(Diagnostic::new(codes::WRONG_TARGET, message))
    }

    pub fn missing_target(&self) -> Diagnostic {
        let message = format!("this step needs target {}, which was bound", self.target.get());
        Diagnostic::new(codes::WRONG_TARGET, message)
    }

    /// The property of each channel.
    #[inline]
    pub fn properties(&self) -> impl Iterator<Item = usize> {
        self.properties.iter().map(|&(property, _)| property)
    }

    /// Whether no claim at all has been revoked since it claimed, so that it must still hold its own.
    #[inline]
    pub fn holds_all(&self, claims: &Claims) -> bool {
        claims.revocations() == self.revocations
    }

    /// The properties that it still holds, each with its channel's item of `sources`.
    #[inline]
    pub fn held<'a, S>(
        &self,
        sources: &'a [S],
        claims: &Claims,
    ) -> impl Iterator<Item = (usize, &'a S)> {
        let holds_all = self.holds_all(claims);
        let all = self.properties.iter().zip(sources);
        all.filter(move |((_, claim), _)| holds_all || claims.holds(&self.writer, *claim))
            .map(|(&(property, _), source)| (property, source))
    }

    /// Tells the target that these channels are in entity space, as far as it still holds them.
    #[inline]
    pub fn take_in_entity_space(
        &self,
        channels: impl Iterator<Item = usize>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) {
        for (property, claim) in channels.map(|channel| self.properties[channel]) {
            if claims.holds(&self.writer, claim) {
                target.take_in_entity_space(property);
            }
        }
    }

    pub fn release(&self, claims: &mut Claims) {
        for &(property, _) in &self.properties {
            claims.release(&self.writer, (self.target, property));
        }
    }
}

fn resolve(
    channel: &Channel,
    target: &(impl Target + ?Sized),
) -> Result<(usize, Value), Diagnostic> {
    let (path, kind) = (channel.path(), channel.kind());
    let Some(property) = (!path.is_empty()).then(|| target.resolve(path)).flatten() else {
        let message = format!("the target has no property {}", quoted(path));
        return Err(Diagnostic::new(codes::UNRESOLVED_PATH, message));
    };
    let value = target.get(property);
    if kind == Kind::Discrete || kind == value.kind() {
        return Ok((property, value));
    }
    let message = format!("{} is {}, but is animated as {kind}", quoted(path), value.kind());
    Err(Diagnostic::new(codes::KIND_MISMATCH, message))
}
