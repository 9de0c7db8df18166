//! Where and when the game has each of Mojang's queries, as its documentation of v1.26.40.5 says.

use molang::EngineVersion;

use crate::Query;
use crate::query::*;

/// Who runs a pack's Molang.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The client, which plays resource packs.
    Client,
    /// The server, which plays behaviour packs.
    Server,
}

/// A limit that the game puts on one of its queries. None changes what the query reads here.
///
/// ```
/// use bedrock_query_api::{Restriction, Side, query};
///
/// assert_eq!(query::SCOREBOARD.restrictions(), [Restriction::OnlyOn(Side::Server)]);
/// assert_eq!(query::HEALTH.restrictions(), []);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restriction {
    /// A pack whose `min_engine_version` is this or later does not have it.
    RemovedIn(EngineVersion),
    /// Mojang advises against it.
    Deprecated,
    /// The other side does not have it.
    OnlyOn(Side),
    /// That side has it, but there it reads 0.
    ZeroOn(Side),
    /// Only the descriptors of blocks and items have it.
    OnlyInDescriptors,
    /// Only features and other world generation have it.
    OnlyInWorldGeneration,
    /// It needs an animation controller.
    OnlyInControllers,
}

impl Query {
    /// The limits that the game puts on it. Most queries have none.
    pub fn restrictions(self) -> &'static [Restriction] {
        use Restriction::*;
        const BLOCK_STATES: EngineVersion = EngineVersion::new(1, 20, 40);
        const MOB_FLAGS: EngineVersion = EngineVersion::new(1, 20, 50);
        match self {
            BLOCK_PROPERTY | HAS_BLOCK_PROPERTY => &[RemovedIn(BLOCK_STATES)],
            DASH_COOLDOWN_PROGRESS | IS_FEELING_HAPPY | IS_RISING | IS_SCENTING => {
                &[RemovedIn(MOB_FLAGS), Deprecated]
            }
            CARDINAL_BLOCK_FACE_PLACED_ON
            | GET_EQUIPPED_ITEM_NAME
            | GET_NAME
            | OVERLAY_ALPHA
            | OWNER_IDENTIFIER => &[Deprecated],
            CLIENT_MAX_RENDER_DISTANCE
            | CLIENT_MEMORY_TIER
            | ENTITY_BIOME_HAS_ALL_TAGS
            | ENTITY_BIOME_HAS_ANY_IDENTIFIER
            | ENTITY_BIOME_HAS_ANY_TAGS
            | GET_PACK_SETTING
            | GRAPHICS_MODE_IS_ANY
            | HEARTBEAT_PHASE
            | IS_ATTACHED
            | IS_PACK_SETTING_ENABLED
            | IS_PACK_SETTING_SELECTED
            | LAST_INPUT_MODE_IS_ANY
            | SURFACE_PARTICLE_COLOR
            | SURFACE_PARTICLE_TEXTURE_COORDINATE
            | SURFACE_PARTICLE_TEXTURE_SIZE
            | TIME_SINCE_LAST_VIBRATION_DETECTION
            | TOUCH_ONLY_AFFECTS_HOTBAR => &[OnlyOn(Side::Client)],
            ANGER_LEVEL | HAD_COMPONENT_GROUP | SCOREBOARD | SERVER_MEMORY_TIER => {
                &[OnlyOn(Side::Server)]
            }
            IS_LOCAL_PLAYER => &[ZeroOn(Side::Server)],
            LAST_HIT_BY_PLAYER => &[ZeroOn(Side::Client)],
            ALL_TAGS | ANY_TAG => &[OnlyInDescriptors],
            ABOVE_TOP_SOLID | HAS_BIOME_TAG | HEIGHTMAP | NOISE => &[OnlyInWorldGeneration],
            ALL_ANIMATIONS_FINISHED | ANY_ANIMATION_FINISHED | STATE_TIME => &[OnlyInControllers],
            _ => &[],
        }
    }
}
