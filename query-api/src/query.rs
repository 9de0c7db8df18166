//! A handle for every built-in query, every alias and each of Mojang's other names.

use crate::Kind::{Any, Flag, Number, String as Text};
use crate::table::Fallback::{
    Always, Among, ByAxis, Function, HasKey, LimitedAngle, Nothing, Rule, Sum, Value, Vector, Word,
};
use crate::table::{alias, built_in, language, mojang, queries, runtime};
use crate::{equipment, geometry};

// A rule cannot ask whether a query was supplied. So a missing threshold reads 0, except under this
// one argument, where it is below any hunger. The test folds away at compile time.
const NO_THRESHOLD: &str = "this == 'or_lowest' ? -3.4e38 : 0";
const HUNGRY: &str = "q.hunger <= q.hunt_threshold('or_lowest')";

const CAMERA_RANGE: &str =
    "math.clamp(math.inverse_lerp(this, c.second_argument, q.distance_from_camera), 0, 1)";

// In brackets: the argument counts that Mojang declares, for the names that it has.
queries! {
    described {
        ANIM_TIME "anim_time" [0..] = runtime(Number),
            "Seconds on the clock of the clip, or else the state, that owns the expression.";
        STATE_TIME "state_time" [0..=0] = runtime(Number),
            "Seconds in the innermost controller state; 0 outside any.";
        DELTA_TIME "delta_time" [0..] = runtime(Number),
            "Seconds since the last update; 0 in the first.";
        ALL_ANIMATIONS_FINISHED "all_animations_finished" [0..] = runtime(Flag),
            "Every entry of the state has played through once.";
        ANY_ANIMATION_FINISHED "any_animation_finished" [0..] = runtime(Flag),
            "Some entry of the state has played through once.";
        IS_FIRST_PERSON "is_first_person" [0..] = runtime(Flag).or(Always(0.0)).alone_in_game(Nothing),
            "In a Bedrock pack, it is seen through its own eyes. Elsewhere it is always 0.";
        KEY_FRAME_LERP_TIME "key_frame_lerp_time" [0..] = runtime(Number).registrable(),
            "Progress from one keyframe to the next, 0 to 1.";
        GET_DEFAULT_BONE_PIVOT "get_default_bone_pivot" [0..] = runtime(Number).registrable(),
            "`(bone, axis)`: that axis of the bone's pivot in the geometry; 0 for an unknown bone.";

        LIFE_TIME "life_time" [0..] = built_in(Number).or(Rule("context.entity_age")),
            "Seconds since the entity spawned. Default: the time since its first update.";
        FRAME_ALPHA "frame_alpha" [0..] = built_in(Number),
            "How far the frame is between two ticks, 0 to 1.";
        TIME_OF_DAY "time_of_day" [0..=0] = built_in(Number),
            "The fraction of the day: 0 is midnight, 0.5 noon.";
        MOON_PHASE "moon_phase" [0..=0] = built_in(Number), "0 to 7.";
        TIME_STAMP "time_stamp" [0..] = built_in(Number), "The world's age in ticks.";

        MODIFIED_DISTANCE_MOVED "modified_distance_moved" [0..] = built_in(Number),
            "The position in the walk cycle.";
        LIMB_SWING "limb_swing" = alias(MODIFIED_DISTANCE_MOVED),
            "Default: `modified_distance_moved`.";
        MODIFIED_MOVE_SPEED "modified_move_speed" [0..] = built_in(Number),
            "The speed of the walk cycle.";
        LIMB_SWING_AMOUNT "limb_swing_amount" = alias(MODIFIED_MOVE_SPEED),
            "Default: `modified_move_speed`.";
        GROUND_SPEED "ground_speed" [0..] = built_in(Number),
            "Horizontal speed in blocks a second.";
        VERTICAL_SPEED "vertical_speed" [0..] = built_in(Number),
            "Blocks a second; up is positive.";
        WALK_DISTANCE "walk_distance" [0..] = built_in(Number), "The distance walked.";
        YAW_SPEED "yaw_speed" [0..] = built_in(Number), "Degrees a second.";
        BODY_Y_ROTATION "body_y_rotation" [0..] = built_in(Number), "The body's yaw in degrees.";
        HEAD_Y_ROTATION "head_y_rotation" [1..] = built_in(Number).or(LimitedAngle),
            "`(limit)`: the head's yaw in degrees, relative to the body. A limit above 2 holds what motion derives within it.";
        TARGET_Y_ROTATION "target_y_rotation" [0..] = alias(HEAD_Y_ROTATION),
            "Default: `head_y_rotation`.";
        HEAD_YAW "head_yaw" = alias(HEAD_Y_ROTATION), "Default: `head_y_rotation`.";
        HEAD_X_ROTATION "head_x_rotation" [1..] = built_in(Number), "The head's pitch in degrees.";
        TARGET_X_ROTATION "target_x_rotation" [0..] = alias(HEAD_X_ROTATION),
            "Default: `head_x_rotation`.";
        HEAD_PITCH "head_pitch" = alias(HEAD_X_ROTATION), "Default: `head_x_rotation`.";
        POSITION "position" [1..=1] = built_in(Number).or(ByAxis),
            "`(axis)`: the world position in blocks. Axis 0 is x, 1 is y, and any other z.";
        POSITION_DELTA "position_delta" [1..=1] = built_in(Number).or(ByAxis),
            "`(axis)`: the blocks moved in the last tick. Axis 0 is x, 1 is y, and any other z.";
        DISTANCE_FROM_CAMERA "distance_from_camera" [0..] = built_in(Number), "In blocks.";
        IS_MOVING "is_moving" [0..] = built_in(Flag), "It walks, or otherwise moves.";
        IS_ON_GROUND "is_on_ground" [0..] = built_in(Flag),
            "It stands on something. For a flying mob, it has landed.";
        IS_IN_WATER "is_in_water" [0..] = built_in(Flag), "It is in water.";
        IS_IN_WATER_OR_RAIN "is_in_water_or_rain" [0..] = built_in(Flag),
            "It is in water or in the rain.";
        IS_IN_LAVA "is_in_lava" [0..] = built_in(Flag), "It is in lava.";
        IS_SWIMMING "is_swimming" [0..] = built_in(Flag), "It is in water and off the ground.";
        IS_JUMPING "is_jumping" [0..] = built_in(Flag),
            "It is rising, off the ground and out of water.";
        IS_SPRINTING "is_sprinting" [0..] = built_in(Flag), "It runs or charges.";
        IS_RUNNING "is_running" = alias(IS_SPRINTING), "Default: `is_sprinting`.";
        IS_GLIDING "is_gliding" [0..] = built_in(Flag), "It is a flyer in the air.";
        IS_FLYING "is_flying" = alias(IS_GLIDING), "Default: `is_gliding`.";

        CONTROLLER_SPEED "controller_speed" = built_in(Number).or(Value(1.0)).registrable(),
            "GeckoLib's name for the speed of the layer that plays the clip. Default, outside a layer: 1.";
        IN_AIR "in_air" = built_in(Flag).or(Rule("!q.is_on_ground")).registrable(),
            "AzureLib's. Default: not `is_on_ground`.";
        IS_BLOCKING "is_blocking" = built_in(Flag).or(Rule("q.blocking")).registrable(),
            "AzureLib's. Default: `blocking`.";
        ITEM_IS_ENCHANTED "item_is_enchanted" = built_in(Flag).or(Rule("q.is_enchanted")).registrable(),
            "AzureLib's. Default: `is_enchanted`.";
        ITEM_CURRENT_DURABILITY "item_current_durability" = built_in(Number).registrable(),
            "AzureLib's, for an item's model.";
        SCALE "scale" = built_in(Number).or(Value(1.0)), "The growth scale. Default: 1.";
        HEALTH "health" [0..=0] = built_in(Number), "The health left.";
        MAX_HEALTH "max_health" [0..=0] = built_in(Number), "The health when unhurt.";
        HURT_TIME "hurt_time" [0..=0] = built_in(Number), "The ticks of hurt flash left.";
        IS_ALIVE "is_alive" [0..] = built_in(Flag).or(Value(1.0)), "It lives. Default: 1.";
        IS_DEAD "is_dead" = built_in(Flag).or(Rule("!q.is_alive")), "Default: `!is_alive`.";
        IS_HURT "is_hurt" = built_in(Flag).or(Rule("q.hurt_time > 0")), "Default: `hurt_time > 0`.";
        IS_ON_FIRE "is_on_fire" [0..] = built_in(Flag), "It burns.";
        IS_ONFIRE "is_onfire" [0..] = alias(IS_ON_FIRE), "Default: `is_on_fire`.";
        IS_BABY "is_baby" [0..] = built_in(Flag), "It is young.";
        IS_INVISIBLE "is_invisible" [0..] = built_in(Flag), "It cannot be seen.";
        ARMOR_TIER "armor_tier" = built_in(Number),
            "0 none, 1 iron, 2 golden, 3 diamond, 4 netherite.";
        HUNGER "hunger" = built_in(Number), "How well fed it is. A higher value is less hungry.";
        HUNT_THRESHOLD "hunt_threshold" = built_in(Number).or(Rule(NO_THRESHOLD)),
            "The `hunger` at or below which the species hunts.";
        IS_HUNGRY "is_hungry" = built_in(Flag).or(Rule(HUNGRY)),
            "Default: `hunger <= hunt_threshold`, or 0 if no threshold is supplied.";
        COMFORT "comfort" = built_in(Number).or(Value(100.0)), "0 to 100. Default: 100.";
        IS_DISTRESSED "is_distressed" = built_in(Flag).or(Rule("q.comfort < 30")),
            "Default: `comfort < 30`.";

        ACTION "action" = built_in(Text).or(Word("none")),
            "The one-off action in progress, such as `'attack'`. Default: `'none'`.";
        HAS_TARGET "has_target" [0..] = built_in(Flag), "It has something to attack.";
        IS_ATTACKING "is_attacking" = alias(HAS_TARGET), "Default: `has_target`.";
        IS_ANGRY "is_angry" [0..] = alias(HAS_TARGET).alone_in_game(Nothing),
            "Default: `has_target`, or 0 in a Bedrock pack.";
        IS_EATING "is_eating" [0..] = built_in(Flag).or(Rule("q.action == 'graze' || q.action == 'eat'")),
            "Default: `action` is `'graze'` or `'eat'`.";
        IS_GRAZING "is_grazing" [0..] = alias(IS_EATING).alone_in_game(Rule("q.action == 'graze'")),
            "Default: `is_eating`, or in a Bedrock pack, `action` is `'graze'`.";
        IS_ROARING "is_roaring" [0..] = built_in(Flag).or(Rule("q.action == 'roar'")),
            "Default: `action` is `'roar'`.";
        IS_LEASHED "is_leashed" [0..] = built_in(Flag), "It is on a lead.";
        IS_RIDING "is_riding" [0..] = built_in(Flag), "It is a passenger.";
        HAS_RIDER "has_rider" [0..] = built_in(Flag), "It carries a passenger.";
        IS_TAMED "is_tamed" [0..] = built_in(Flag), "It has an owner.";
        IS_SADDLED "is_saddled" [0..] = built_in(Flag), "It wears a saddle.";
        IS_SITTING "is_sitting" [0..] = built_in(Flag), "It was told to stay.";

        VARIANT "variant" [0..] = built_in(Number),
            "The index, from 0, in the species' list of variants.";
        MARK_VARIANT "mark_variant" [0..] = alias(VARIANT).alone_in_game(Nothing),
            "Default: `variant`, or 0 in a Bedrock pack.";
        SKIN_ID "skin_id" [0..] = alias(VARIANT).alone_in_game(Nothing),
            "Default: `variant`, or 0 in a Bedrock pack.";
        VARIANT_NAME "variant_name" = built_in(Text), "The variant's id.";
        SPECIES "species" = built_in(Text), "The species' id.";

        IS_ITEM_EQUIPPED "is_item_equipped" [0..=1] = mojang(Flag).or(Rule(equipment::IS_EQUIPPED)),
            "`(hand)`. Default: that hand holds an item. A hand is 0 or `'main_hand'`, or 1 or `'off_hand'`.";
        GET_EQUIPPED_ITEM_NAME "get_equipped_item_name" [0..=2] = mojang(Text).or(Rule(equipment::ITEM_NAME)),
            "`(hand)`. Default: the id of its item without the namespace, or `''`.";
        EQUIPPED_ITEM_IS_ATTACHABLE "equipped_item_is_attachable" [1..=1] = mojang(Any).or(Rule(equipment::HAS_ATTACHABLE)),
            "`(hand)`. Default: its item has an attachable.";
        IS_ITEM_NAME_ANY "is_item_name_any" [2..] = mojang(Flag).or(Among(equipment::ITEM_IN_SLOT)),
            "`(slot, id, ...)`. Default: the item in a slot such as `'slot.weapon.mainhand'` or `'slot.armor.head'` is listed. An empty slot is `''`.";
        PROPERTY "property" [1..=1] = mojang(Any),
            "`(name)`. Default: the value of that declared property.";
        HAS_PROPERTY "has_property" [1..=1] = mojang(Any).or(HasKey("property")),
            "`(name)`. Default: that property is declared, or a value is supplied under its name.";
        HAS_HEAD_GEAR "has_head_gear" [0..] = mojang(Flag).or(Rule("c.head_item != ''")),
            "Default: it wears something on its head.";
        HAS_ARMOR_SLOT "has_armor_slot" [1..=1] = mojang(Any).or(Rule(equipment::HAS_ARMOR)),
            "`(slot)`. Default: it wears something there, from 0 (head) to 3 (feet).";
        EQUIPMENT_COUNT "equipment_count" [0..=0] = mojang(Any).or(Rule(equipment::ARMOR_COUNT)),
            "Default: how many of the five slots that are not hands are filled.";
        IS_ATTACHED "is_attached" [0..=0] = mojang(Flag).or(Rule("c.owner_identifier != ''")),
            "Default: it is an attachable that something holds or wears.";
        OWNER_IDENTIFIER "owner_identifier" [0..=0] = mojang(Text).or(Rule("c.owner_identifier")),
            "Default: the identifier of an attachable's holder, or `''`.";
        IS_OWNER_IDENTIFIER_ANY "is_owner_identifier_any" [1..] = mojang(Flag).or(Among("q.owner_identifier")),
            "`(identifier, ...)`. Default: `owner_identifier` is listed.";
        ITEM_SLOT_TO_BONE_NAME "item_slot_to_bone_name" [1..=1] = mojang(Text).or(Rule(equipment::SLOT_BONE)),
            "`(slot)`. Default: `'rightitem'`, `'leftitem'` or `'head'` for a hand or the head; else `''`.";
        GET_ROOT_LOCATOR_OFFSET "get_root_locator_offset" [2..=2] = mojang(Any).or(Function(geometry::ROOT_LOCATOR_OFFSET)),
            "`(name, axis)`. Default: that axis of a locator of an attachable's holder; 0 for an unknown one.";

        MOVEMENT_DIRECTION "movement_direction" [1..=1] = mojang(Any).or(ByAxis),
            "`(axis)`: the direction of the last tick's move, as a unit vector; 0 at rest.";
        GET_LOCATOR_OFFSET "get_locator_offset" [0..] = mojang(Any).or(Function(geometry::LOCATOR_OFFSET)),
            "`(name, axis)`. Default: that axis of the locator in the geometry; 0 for an unknown one.";
        BONE_ORIGIN "bone_origin" [1..=1] = mojang(Any).or(Vector(geometry::BONE_ORIGIN)),
            "`(bone)`. Default: the bone's pivot in the geometry, as a struct of `x`, `y` and `z`; 0 for an unknown bone.";
        BONE_ROTATION "bone_rotation" [1..=1] = mojang(Any).or(Vector(geometry::BONE_ROTATION)),
            "`(bone)`. Default: the bone's rotation in the geometry, as a struct of `x`, `y` and `z`; 0 for an unknown bone.";
        LAST_FRAME_TIME "last_frame_time" [0..=1] = mojang(Any).or(Rule("q.delta_time")),
            "Default: `delta_time`.";
        AVERAGE_FRAME_TIME "average_frame_time" [0..=1] = mojang(Any).or(Rule("q.delta_time")),
            "Default: `delta_time`.";
        MINIMUM_FRAME_TIME "minimum_frame_time" [0..=1] = mojang(Any).or(Rule("q.delta_time")),
            "Default: `delta_time`.";
        MAXIMUM_FRAME_TIME "maximum_frame_time" [0..=1] = mojang(Any).or(Rule("q.delta_time")),
            "Default: `delta_time`.";
        DAY "day" [0..=0] = mojang(Any).or(Rule("math.floor(q.time_stamp / 24000)")),
            "Default: the whole days in `time_stamp`, at 24,000 ticks each.";
        MOON_BRIGHTNESS "moon_brightness" [0..=0] = mojang(Any).or(Rule("math.abs(q.moon_phase - 4) / 4")),
            "Default: 1 at `moon_phase` 0, falling evenly to 0 at phase 4 and rising again.";
        BASE_SWING_DURATION "base_swing_duration" [0..] = mojang(Any).or(Value(0.3)),
            "The seconds that a swing takes. Default: 0.3.";
        MODIFIED_SWING_DURATION "modified_swing_duration" [0..] = mojang(Any).or(Value(0.3)),
            "The seconds that a swing takes, with any effects on the mob. Default: 0.3.";
        LOD_INDEX "lod_index" [0..] = mojang(Any).or(Sum("q.distance_from_camera >= this")),
            "`(distance, ...)`. Default: how many of them `distance_from_camera` has reached.";
        CAMERA_DISTANCE_RANGE_LERP "camera_distance_range_lerp" [2..=2] = mojang(Any).or(Rule(CAMERA_RANGE)),
            "`(near, far)`. Default: where `distance_from_camera` lies between the two, from 0 to 1.";

        IN_RANGE "in_range" [3..=3] = language(Flag),
            "`(x, low, high)`: `x` lies between the two, inclusive.";
        ALL "all" [3..] = language(Flag), "`(x, ...)`: every later argument equals `x`.";
        ANY "any" [3..] = language(Flag), "`(x, ...)`: some later argument equals `x`.";
        APPROX_EQ "approx_eq" [2..] = language(Flag),
            "`(x, ...)`: every later argument is within 1e-7 of `x`.";
        COUNT "count" [0..] = language(Number),
            "`(...)`: the number of arguments, an array counting as its length.";
        LOG "log" [1..=1] = language(Any), "`(x)`: gives `x`, and passes it to the host's log.";
    }

    mojang {
        ABOVE_TOP_SOLID "above_top_solid" [0..] Any;
        ACTOR_COUNT "actor_count" [0..] Any;
        ALL_TAGS "all_tags" [0..] Any;
        ANGER_LEVEL "anger_level" [0..=0] Any;
        ANY_TAG "any_tag" [0..] Any;
        ARMOR_COLOR_SLOT "armor_color_slot" [2..=2] Any;
        ARMOR_DAMAGE_SLOT "armor_damage_slot" [1..=1] Any;
        ARMOR_MATERIAL_SLOT "armor_material_slot" [1..=1] Any;
        ARMOR_TEXTURE_SLOT "armor_texture_slot" [1..=1] Any;
        BLOCK_FACE "block_face" [0..] Any;
        BLOCK_HAS_ALL_TAGS "block_has_all_tags" [4..] Flag;
        BLOCK_HAS_ANY_TAG "block_has_any_tag" [4..] Flag;
        BLOCK_NEIGHBOR_HAS_ALL_TAGS "block_neighbor_has_all_tags" [1..] Flag;
        BLOCK_NEIGHBOR_HAS_ANY_TAG "block_neighbor_has_any_tag" [1..] Flag;
        BLOCK_PROPERTY "block_property" [1..=1] Flag;
        BLOCK_STATE "block_state" [1..=1] Flag;
        BLOCKING "blocking" [0..] Flag;
        BODY_X_ROTATION "body_x_rotation" [0..] Any;
        BONE_AABB "bone_aabb" [1..=1] Any;
        BONE_ORIENTATION_MATRIX "bone_orientation_matrix" [1..=2] Any;
        BONE_ORIENTATION_TRS "bone_orientation_trs" [1..=2] Any;
        CAMERA_ROTATION "camera_rotation" [1..=1] Any;
        CAN_CLIMB "can_climb" [0..] Flag;
        CAN_DAMAGE_NEARBY_MOBS "can_damage_nearby_mobs" [0..] Flag;
        CAN_DASH "can_dash" [0..] Flag;
        CAN_FLY "can_fly" [0..] Flag;
        CAN_POWER_JUMP "can_power_jump" [0..] Flag;
        CAN_SWIM "can_swim" [0..] Flag;
        CAN_WALK "can_walk" [0..] Flag;
        CAPE_FLAP_AMOUNT "cape_flap_amount" [0..] Any;
        CARDINAL_BLOCK_FACE_PLACED_ON "cardinal_block_face_placed_on" [0..] Any;
        CARDINAL_FACING "cardinal_facing" [0..] Any;
        CARDINAL_FACING_2D "cardinal_facing_2d" [0..] Any;
        CARDINAL_PLAYER_FACING "cardinal_player_facing" [0..] Any;
        CLIENT_MAX_RENDER_DISTANCE "client_max_render_distance" [0..=0] Any;
        CLIENT_MEMORY_TIER "client_memory_tier" [0..=0] Any;
        COMBINE_ENTITIES "combine_entities" [0..] Any;
        COOLDOWN_TIME "cooldown_time" [1..=2] Any;
        COOLDOWN_TIME_REMAINING "cooldown_time_remaining" [0..=2] Any;
        CURRENT_SQUISH_VALUE "current_squish_value" [0..] Any;
        DASH_COOLDOWN_PROGRESS "dash_cooldown_progress" [0..] Any;
        DEATH_TICKS "death_ticks" [0..] Any;
        DEBUG_OUTPUT "debug_output" [1..=1] Any;
        EFFECT_EMITTER_COUNT "effect_emitter_count" [0..] Any;
        EFFECT_PARTICLE_COUNT "effect_particle_count" [0..] Any;
        ENTITY_BIOME_HAS_ALL_TAGS "entity_biome_has_all_tags" [1..] Flag;
        ENTITY_BIOME_HAS_ANY_IDENTIFIER "entity_biome_has_any_identifier" [1..] Flag;
        ENTITY_BIOME_HAS_ANY_TAGS "entity_biome_has_any_tags" [1..] Flag;
        // Mojang declares at most 1 for these two, but its own files give a slot and a tag.
        EQUIPPED_ITEM_ALL_TAGS "equipped_item_all_tags" [0..] Flag;
        EQUIPPED_ITEM_ANY_TAG "equipped_item_any_tag" [0..] Flag;
        EYE_TARGET_X_ROTATION "eye_target_x_rotation" [0..] Any;
        EYE_TARGET_Y_ROTATION "eye_target_y_rotation" [0..] Any;
        FACING_TARGET_TO_RANGE_ATTACK "facing_target_to_range_attack" [0..] Flag;
        FUSE_TIME "fuse_time" [0..] Any;
        GET_ACTOR_INFO_ID "get_actor_info_id" [1..=1] Any;
        GET_ANIMATION_FRAME "get_animation_frame" [0..=0] Any;
        GET_LEVEL_SEED_BASED_FRACTION "get_level_seed_based_fraction" [0..=0] Any;
        GET_NAME "get_name" [0..=1] Text;
        GET_PACK_SETTING "get_pack_setting" [1..=1] Any;
        GRAPHICS_MODE_IS_ANY "graphics_mode_is_any" [1..=255] Any;
        HAD_COMPONENT_GROUP "had_component_group" [1..=1] Flag;
        HAS_ANY_FAMILY "has_any_family" [1..] Flag;
        HAS_ANY_LEASHED_ENTITY_OF_TYPE "has_any_leashed_entity_of_type" [0..] Flag;
        HAS_BIOME_TAG "has_biome_tag" [0..] Flag;
        HAS_BLOCK_PROPERTY "has_block_property" [1..=1] Flag;
        HAS_BLOCK_STATE "has_block_state" [1..=1] Flag;
        HAS_CAPE "has_cape" [0..] Flag;
        HAS_COLLISION "has_collision" [0..] Flag;
        HAS_DASH_COOLDOWN "has_dash_cooldown" [0..] Flag;
        HAS_GRAVITY "has_gravity" [0..] Flag;
        HAS_OWNER "has_owner" [0..] Flag;
        HAS_PLAYER_RIDER "has_player_rider" [0..=0] Flag;
        HEAD_ROLL_ANGLE "head_roll_angle" [0..] Any;
        HEARTBEAT_INTERVAL "heartbeat_interval" [0..=0] Any;
        HEARTBEAT_PHASE "heartbeat_phase" [0..=0] Any;
        HEIGHTMAP "heightmap" [0..] Any;
        HURT_DIRECTION "hurt_direction" [0..=0] Any;
        INVULNERABLE_TICKS "invulnerable_ticks" [0..] Any;
        IS_ADMIRING "is_admiring" [0..] Flag;
        IS_ATTACHED_TO_ENTITY "is_attached_to_entity" [0..] Flag;
        IS_AVOIDING_BLOCK "is_avoiding_block" [0..] Flag;
        IS_AVOIDING_MOBS "is_avoiding_mobs" [0..] Flag;
        IS_BREATHING "is_breathing" [0..] Flag;
        IS_BRIBED "is_bribed" [0..] Flag;
        IS_CARRYING_BLOCK "is_carrying_block" [0..] Flag;
        IS_CASTING "is_casting" [0..] Flag;
        IS_CELEBRATING "is_celebrating" [0..] Flag;
        IS_CELEBRATING_SPECIAL "is_celebrating_special" [0..] Flag;
        IS_CHARGED "is_charged" [0..] Flag;
        IS_CHARGING "is_charging" [0..] Flag;
        IS_CHESTED "is_chested" [0..] Flag;
        IS_COOLDOWN_CATEGORY "is_cooldown_category" [1..=2] Flag;
        IS_CRAWLING "is_crawling" [0..] Flag;
        IS_CRITICAL "is_critical" [0..] Flag;
        IS_CROAKING "is_croaking" [0..] Flag;
        IS_DANCING "is_dancing" [0..] Flag;
        IS_DELAYED_ATTACKING "is_delayed_attacking" [0..] Flag;
        IS_DIGGING "is_digging" [0..] Flag;
        IS_EATING_MOB "is_eating_mob" [0..] Flag;
        IS_ELDER "is_elder" [0..] Flag;
        IS_EMERGING "is_emerging" [0..] Flag;
        IS_EMOTING "is_emoting" [0..] Flag;
        IS_ENCHANTED "is_enchanted" [0..] Flag;
        IS_FEELING_HAPPY "is_feeling_happy" [0..=0] Flag;
        IS_FIRE_IMMUNE "is_fire_immune" [0..] Flag;
        IS_GHOST "is_ghost" [0..] Flag;
        IS_IDLING "is_idling" [0..] Flag;
        IS_IGNITED "is_ignited" [0..] Flag;
        IS_ILLAGER_CAPTAIN "is_illager_captain" [0..] Flag;
        IS_IN_CONTACT_WITH_WATER "is_in_contact_with_water" [0..] Flag;
        IS_IN_LOVE "is_in_love" [0..] Flag;
        IS_IN_UI "is_in_ui" [0..] Flag;
        IS_INTERESTED "is_interested" [0..] Flag;
        IS_JUMP_GOAL_JUMPING "is_jump_goal_jumping" [0..] Flag;
        IS_LAYING_DOWN "is_laying_down" [0..] Flag;
        IS_LAYING_EGG "is_laying_egg" [0..] Flag;
        IS_LEVITATING "is_levitating" [0..] Flag;
        IS_LINGERING "is_lingering" [0..] Flag;
        IS_LOCAL_PLAYER "is_local_player" [0..] Flag;
        IS_NAME_ANY "is_name_any" [1..] Flag;
        IS_ORPHANED "is_orphaned" [0..] Flag;
        IS_PACK_SETTING_ENABLED "is_pack_setting_enabled" [1..=1] Flag;
        IS_PACK_SETTING_SELECTED "is_pack_setting_selected" [2..=2] Flag;
        IS_PERSONA_OR_PREMIUM_SKIN "is_persona_or_premium_skin" [0..=0] Flag;
        IS_PLAYING_DEAD "is_playing_dead" [0..] Flag;
        IS_POWERED "is_powered" [0..] Flag;
        IS_PREGNANT "is_pregnant" [0..] Flag;
        IS_RAM_ATTACKING "is_ram_attacking" [0..] Flag;
        IS_RESTING "is_resting" [0..] Flag;
        IS_RIDING_ANY_ENTITY_OF_TYPE "is_riding_any_entity_of_type" [0..] Flag;
        IS_RISING "is_rising" [0..=0] Flag;
        IS_ROLLING "is_rolling" [0..] Flag;
        IS_SCARED "is_scared" [0..] Flag;
        IS_SCENTING "is_scenting" [0..=0] Flag;
        IS_SEARCHING "is_searching" [0..=0] Flag;
        IS_SELECTED_ITEM "is_selected_item" [0..] Flag;
        IS_SHAKING "is_shaking" [0..] Flag;
        IS_SHAKING_WETNESS "is_shaking_wetness" [0..] Any;
        IS_SHEARED "is_sheared" [0..] Flag;
        IS_SHIELD_POWERED "is_shield_powered" [0..] Flag;
        IS_SILENT "is_silent" [0..] Flag;
        IS_SLEEPING "is_sleeping" [0..] Flag;
        IS_SNEAKING "is_sneaking" [0..] Flag;
        IS_SNEEZING "is_sneezing" [0..] Flag;
        IS_SNIFFING "is_sniffing" [0..] Flag;
        IS_SONIC_BOOM "is_sonic_boom" [0..] Flag;
        IS_SPECTATOR "is_spectator" [0..=0] Flag;
        IS_STACKABLE "is_stackable" [0..] Flag;
        IS_STALKING "is_stalking" [0..] Flag;
        IS_STANDING "is_standing" [0..] Flag;
        IS_STUNNED "is_stunned" [0..] Flag;
        IS_TRANSFORMING "is_transforming" [0..] Flag;
        IS_USING_ITEM "is_using_item" [0..] Flag;
        IS_WALL_CLIMBING "is_wall_climbing" [0..] Flag;
        ITEM_IN_USE_DURATION "item_in_use_duration" [0..] Any;
        ITEM_IS_CHARGED "item_is_charged" [0..=1] Flag;
        ITEM_MAX_USE_DURATION "item_max_use_duration" [0..] Any;
        ITEM_REMAINING_USE_DURATION "item_remaining_use_duration" [0..] Any;
        KINETIC_WEAPON_DAMAGE_DURATION "kinetic_weapon_damage_duration" [0..] Any;
        KINETIC_WEAPON_DELAY "kinetic_weapon_delay" [0..] Any;
        KINETIC_WEAPON_DISMOUNT_DURATION "kinetic_weapon_dismount_duration" [0..] Any;
        KINETIC_WEAPON_KNOCKBACK_DURATION "kinetic_weapon_knockback_duration" [0..] Any;
        LAST_HIT_BY_PLAYER "last_hit_by_player" [0..] Flag;
        LAST_INPUT_MODE_IS_ANY "last_input_mode_is_any" [1..] Any;
        LEASHED_ENTITY_COUNT "leashed_entity_count" [0..] Any;
        LIE_AMOUNT "lie_amount" [0..] Any;
        LIFE_SPAN "life_span" [0..] Any;
        MAIN_HAND_ITEM_MAX_DURATION "main_hand_item_max_duration" [0..] Any;
        MAIN_HAND_ITEM_USE_DURATION "main_hand_item_use_duration" [0..] Any;
        MAX_DURABILITY "max_durability" [0..=0] Any;
        MAX_TRADE_TIER "max_trade_tier" [0..] Any;
        MODEL_SCALE "model_scale" [0..] Any;
        NOISE "noise" [0..] Any;
        ON_FIRE_TIME "on_fire_time" [0..] Any;
        OUT_OF_CONTROL "out_of_control" [0..] Flag;
        OVERLAY_ALPHA "overlay_alpha" [0..] Any;
        PLAYER_LEVEL "player_level" [0..=0] Any;
        PREVIOUS_SQUISH_VALUE "previous_squish_value" [0..] Any;
        RELATIVE_BLOCK_HAS_ALL_TAGS "relative_block_has_all_tags" [1..] Flag;
        RELATIVE_BLOCK_HAS_ANY_TAG "relative_block_has_any_tag" [1..] Flag;
        REMAINING_DURABILITY "remaining_durability" [0..=0] Any;
        RIDE_BODY_X_ROTATION "ride_body_x_rotation" [0..=0] Any;
        RIDE_BODY_Y_ROTATION "ride_body_y_rotation" [0..=0] Any;
        RIDE_HEAD_X_ROTATION "ride_head_x_rotation" [0..=0] Any;
        RIDE_HEAD_Y_ROTATION "ride_head_y_rotation" [0..=1] Any;
        RIDER_BODY_X_ROTATION "rider_body_x_rotation" [1..=1] Any;
        RIDER_BODY_Y_ROTATION "rider_body_y_rotation" [1..=1] Any;
        RIDER_HEAD_X_ROTATION "rider_head_x_rotation" [1..=1] Any;
        RIDER_HEAD_Y_ROTATION "rider_head_y_rotation" [1..=2] Any;
        ROLL_COUNTER "roll_counter" [0..] Any;
        ROTATION_TO_CAMERA "rotation_to_camera" [1..=1] Any;
        SCOREBOARD "scoreboard" [1..=1] Any;
        SERVER_MEMORY_TIER "server_memory_tier" [0..=0] Any;
        SHAKE_ANGLE "shake_angle" [0..] Any;
        SHAKE_TIME "shake_time" [0..] Any;
        SHIELD_BLOCKING_BOB "shield_blocking_bob" [0..=0] Any;
        SHOW_BOTTOM "show_bottom" [0..] Flag;
        SIT_AMOUNT "sit_amount" [0..] Any;
        SLEEP_ROTATION "sleep_rotation" [0..=0] Any;
        SNEEZE_COUNTER "sneeze_counter" [0..] Any;
        SPELLCOLOR "spellcolor" [0..] Any;
        STANDING_SCALE "standing_scale" [0..] Any;
        STRUCTURAL_INTEGRITY "structural_integrity" [0..=0] Any;
        SURFACE_PARTICLE_COLOR "surface_particle_color" [0..=0] Any;
        SURFACE_PARTICLE_TEXTURE_COORDINATE "surface_particle_texture_coordinate" [0..=0] Any;
        SURFACE_PARTICLE_TEXTURE_SIZE "surface_particle_texture_size" [0..=0] Any;
        SWELL_AMOUNT "swell_amount" [0..] Any;
        SWELLING_DIR "swelling_dir" [0..] Any;
        SWIM_AMOUNT "swim_amount" [0..=0] Any;
        TAIL_ANGLE "tail_angle" [0..] Any;
        TEXTURE_FRAME_INDEX "texture_frame_index" [0..] Any;
        TICKS_SINCE_LAST_KINETIC_WEAPON_HIT "ticks_since_last_kinetic_weapon_hit" [0..] Any;
        TIME_SINCE_LAST_VIBRATION_DETECTION "time_since_last_vibration_detection" [0..=0] Any;
        TIMER_FLAG_1 "timer_flag_1" [0..=0] Flag;
        TIMER_FLAG_2 "timer_flag_2" [0..=0] Flag;
        TIMER_FLAG_3 "timer_flag_3" [0..=0] Flag;
        TOTAL_EMITTER_COUNT "total_emitter_count" [0..] Any;
        TOTAL_PARTICLE_COUNT "total_particle_count" [0..] Any;
        TOUCH_ONLY_AFFECTS_HOTBAR "touch_only_affects_hotbar" [0..=0] Any;
        TRADE_TIER "trade_tier" [0..] Any;
        UNHAPPY_COUNTER "unhappy_counter" [0..] Any;
        WING_FLAP_POSITION "wing_flap_position" [0..] Any;
        WING_FLAP_SPEED "wing_flap_speed" [0..] Any;
    }
}
